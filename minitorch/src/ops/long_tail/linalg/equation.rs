//! Reading an equation in Einstein notation.

use std::fmt;

use crate::{Result, Tensor, bail, ensure};

/// The name of a dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Label {
    /// One of those that `...` stands for. The last is -1, because they broadcast from the end.
    Unnamed(i64),
    Letter(char),
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unnamed(dim) => write!(f, "dimension {dim} of `...`"),
            Self::Letter(letter) => write!(f, "{letter:?}"),
        }
    }
}

/// A label for each dimension of each operand, and of the result.
pub(super) struct Equation {
    pub operands: Vec<Vec<Label>>,
    pub result: Vec<Label>,
}

impl Equation {
    pub fn parse(text: &str, tensors: &[Tensor]) -> Result<Self> {
        let (left, right) = match text.split_once("->") {
            Some((left, right)) => (left, Some(right)),
            None => (text, None),
        };
        let terms: Vec<&str> = left.split(',').collect();
        ensure!(
            terms.len() == tensors.len(),
            Runtime,
            "{text:?} has {} terms, but there are {} operands.\nExpected a term for each operand.",
            terms.len(),
            tensors.len()
        );
        let mut operands = Vec::new();
        let mut most_unnamed = 0;
        for (term, x) in terms.into_iter().zip(tensors) {
            let unnamed = x.dim().saturating_sub(labels(term, 0)?.len());
            let named = labels(term, unnamed)?;
            ensure!(
                named.len() == x.dim(),
                Runtime,
                "the term {term:?} does not fit sizes {:?}.\n\
                 Expected a letter for each dimension, or `...` in place of some.",
                x.sizes()
            );
            operands.push(named);
            most_unnamed = most_unnamed.max(unnamed);
        }
        let all = operands.concat();
        let result = match right {
            Some(term) => explicit_result(term, most_unnamed, &all)?,
            None => implicit_result(&all),
        };
        Ok(Self { operands, result })
    }
}

/// Reads one term, in which `...` stands for `unnamed` dimensions.
fn labels(term: &str, unnamed: usize) -> Result<Vec<Label>> {
    let mut labels = Vec::new();
    for (place, letters) in term.splitn(2, "...").enumerate() {
        if place == 1 {
            labels.extend((-(unnamed as i64)..0).map(Label::Unnamed));
        }
        for letter in letters.chars().filter(|&letter| letter != ' ') {
            ensure!(
                letter.is_ascii_alphabetic(),
                Runtime,
                "the term {term:?} holds a stray {letter:?}.\n\
                 Expected letters from a to z or A to Z, and at most one `...`."
            );
            labels.push(Label::Letter(letter));
        }
    }
    Ok(labels)
}

fn explicit_result(term: &str, unnamed: usize, all: &[Label]) -> Result<Vec<Label>> {
    let result = labels(term, unnamed)?;
    for (place, label) in result.iter().enumerate() {
        if let Label::Letter(letter) = label
            && (!all.contains(label) || result[..place].contains(label))
        {
            bail!(
                Runtime,
                "the result {term:?} cannot have this {letter:?}.\n\
                 Expected each of its letters once, and in some operand too."
            );
        }
    }
    Ok(result)
}

/// With no arrow, the result has the unnamed dimensions, and then the letters that appear once.
fn implicit_result(all: &[Label]) -> Vec<Label> {
    let mut result = all.to_vec();
    result.retain(|label| {
        let count = all.iter().filter(|&other| other == label).count();
        count == 1 || matches!(label, Label::Unnamed(_))
    });
    result.sort_unstable();
    result.dedup();
    result
}

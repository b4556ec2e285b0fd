//! Your `einsum`. `interface.rs` says what it must do; the types and the structure are yours.

// exercise: cpu-gemm/einsum
use std::collections::HashMap;

use minitorch::{Result, Tensor, bail, ensure};

/// Evaluates `equation` on `operands`.
pub fn einsum(equation: &str, operands: &[Tensor]) -> Result<Tensor> {
    let Equation { inputs, output } = Equation::parse(equation, operands)?;
    let sizes = label_sizes(&inputs, operands)?;

    let mut product = Labelled::new(&operands[0], &inputs[0])?;
    for index in 1..operands.len() {
        let factor = Labelled::new(&operands[index], &inputs[index])?;
        let mut needed = inputs[index + 1..].concat();
        needed.extend(&output);
        product = contract(product, factor, &needed)?;
    }

    let product = product.sum_all_but(&output)?;
    let present = select(&output, |label| product.labels.contains(label));
    let output_sizes: Vec<_> = output.iter().map(|label| sizes[label]).collect();
    // The labels that are missing have size 1, and `reshape` puts them back.
    product.permute(&present)?.reshape(&output_sizes[..])
}

/// The name of a dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Label {
    Letter(char),
    /// One that `...` stands for, counted from the right, as broadcasting counts.
    Unnamed(usize),
}

fn select(labels: &[Label], keep: impl Fn(&Label) -> bool) -> Vec<Label> {
    labels.iter().copied().filter(keep).collect()
}

/// One term as it is written.
struct Term {
    letters: Vec<Label>,
    /// How many letters come before the `...`, if there is one.
    ellipsis: Option<usize>,
}

impl Term {
    fn parse(text: &str) -> Result<Self> {
        let Some((before, after)) = text.split_once("...") else {
            return Ok(Self {
                letters: parse_letters(text)?,
                ellipsis: None,
            });
        };
        let mut letters = parse_letters(before)?;
        let ellipsis = Some(letters.len());
        letters.extend(parse_letters(after)?);
        Ok(Self { letters, ellipsis })
    }

    /// Returns a label for each dimension, where `...` stands for `unnamed` of them.
    fn labels(mut self, unnamed: usize) -> Vec<Label> {
        if let Some(at) = self.ellipsis {
            self.letters
                .splice(at..at, (0..unnamed).rev().map(Label::Unnamed));
        }
        self.letters
    }
}

fn parse_letters(text: &str) -> Result<Vec<Label>> {
    let mut letters = Vec::new();
    for character in text.chars().filter(|&character| character != ' ') {
        ensure!(
            character.is_ascii_alphabetic(),
            Runtime,
            "einsum: `{character}` is not a letter.\nA term has letters, and at most one `...`."
        );
        letters.push(Label::Letter(character));
    }
    Ok(letters)
}

/// An equation with nothing left implicit: every dimension has a label.
struct Equation {
    inputs: Vec<Vec<Label>>,
    output: Vec<Label>,
}

impl Equation {
    fn parse(text: &str, operands: &[Tensor]) -> Result<Self> {
        let (left, right) = match text.split_once("->") {
            Some((left, right)) => (left, Some(right)),
            None => (text, None),
        };
        let terms: Vec<_> = left.split(',').collect();
        ensure!(
            terms.len() == operands.len(),
            Runtime,
            "einsum: `{text}` has {} terms, but there are {} operands.",
            terms.len(),
            operands.len()
        );

        let mut inputs = Vec::new();
        let mut most_unnamed = 0;
        for (written, operand) in terms.into_iter().zip(operands) {
            let term = Term::parse(written)?;
            let sizes = operand.sizes();
            let unnamed = sizes.len().saturating_sub(term.letters.len());
            let labels = term.labels(unnamed);
            ensure!(
                labels.len() == sizes.len(),
                Runtime,
                "einsum: the term `{written}` does not fit an operand of sizes {sizes:?}."
            );
            most_unnamed = most_unnamed.max(unnamed);
            inputs.push(labels);
        }

        let all = inputs.concat();
        let term = match right {
            Some(written) => Term::parse(written)?,
            None => implicit_output(&all),
        };
        let output = term.labels(most_unnamed);
        for label in &output {
            ensure!(
                all.contains(label) && count(&output, label) == 1,
                Runtime,
                "einsum: in `{text}`, the result's {label:?} is repeated or is in no operand."
            );
        }
        Ok(Self { inputs, output })
    }
}

fn count(labels: &[Label], label: &Label) -> usize {
    labels.iter().filter(|&other| other == label).count()
}

fn implicit_output(all: &[Label]) -> Term {
    let mut letters = select(all, |label| {
        matches!(label, Label::Letter(_)) && count(all, label) == 1
    });
    letters.sort_unstable();
    Term {
        letters,
        ellipsis: Some(0),
    }
}

/// Returns each label's size after broadcasting.
fn label_sizes(inputs: &[Vec<Label>], operands: &[Tensor]) -> Result<HashMap<Label, usize>> {
    let mut sizes = HashMap::new();
    for (labels, operand) in inputs.iter().zip(operands) {
        for (&label, &size) in labels.iter().zip(operand.sizes()) {
            let known = sizes.entry(label).or_insert(1);
            if *known == 1 {
                *known = size;
            } else if size != 1 && size != *known {
                bail!(
                    Runtime,
                    "einsum: {label:?} has the sizes {known} and {size}."
                );
            }
        }
    }
    Ok(sizes)
}

/// A tensor with a different label on each dimension, and no dimension of size 1.
///
/// A broadcast operand is the same at every index of that label, as is an operand that lacks the
/// label. So dropping such dimensions takes care of broadcasting.
struct Labelled {
    tensor: Tensor,
    labels: Vec<Label>,
}

impl Labelled {
    fn new(operand: &Tensor, labels: &[Label]) -> Result<Self> {
        let mut tensor = operand.clone();
        let mut labels = labels.to_vec();
        while let Some((first, second)) = find_repeat(&labels) {
            let sizes = tensor.sizes();
            ensure!(
                sizes[first] == sizes[second],
                Runtime,
                "einsum: {:?} is repeated in one operand, with the sizes {} and {}.",
                labels[first],
                sizes[first],
                sizes[second]
            );
            // The diagonal becomes the last dimension.
            tensor = tensor.diagonal_with(0, first, second)?;
            labels.remove(second);
            let label = labels.remove(first);
            labels.push(label);
        }
        for dim in (0..labels.len()).rev() {
            if tensor.sizes()[dim] == 1 {
                tensor = tensor.squeeze_dim(dim)?;
                labels.remove(dim);
            }
        }
        Ok(Self { tensor, labels })
    }

    fn dim(&self, label: &Label) -> usize {
        let position = self.labels.iter().position(|other| other == label);
        position.expect("only labels that the tensor has are looked up")
    }

    fn dims(&self, labels: &[Label]) -> Vec<usize> {
        labels.iter().map(|label| self.dim(label)).collect()
    }

    fn sizes(&self, labels: &[Label]) -> Vec<usize> {
        let sizes = self.tensor.sizes();
        labels.iter().map(|label| sizes[self.dim(label)]).collect()
    }

    fn permute(&self, order: &[Label]) -> Result<Tensor> {
        self.tensor.permute(&self.dims(order)[..])
    }

    fn sum_all_but(self, kept: &[Label]) -> Result<Self> {
        let summed = select(&self.labels, |label| !kept.contains(label));
        // To `sum_dims`, an empty list means every dimension.
        if summed.is_empty() {
            return Ok(self);
        }
        Ok(Self {
            tensor: self.tensor.sum_dims(&self.dims(&summed)[..])?,
            labels: select(&self.labels, |label| kept.contains(label)),
        })
    }

    /// Returns a tensor of three dimensions, each of which merges one group of labels.
    fn as_matrices(&self, groups: [&[Label]; 3]) -> Result<Tensor> {
        let sizes: [usize; 3] = groups.map(|group| self.sizes(group).iter().product());
        self.permute(&groups.concat())?.reshape(&sizes[..])
    }
}

fn find_repeat(labels: &[Label]) -> Option<(usize, usize)> {
    for (second, label) in labels.iter().enumerate() {
        if let Some(first) = labels[..second].iter().position(|other| other == label) {
            return Some((first, second));
        }
    }
    None
}

/// Multiplies two tensors, and sums over every label that is not `needed` afterwards.
fn contract(a: Labelled, b: Labelled, needed: &[Label]) -> Result<Labelled> {
    let a = a.sum_all_but(&[needed, &b.labels].concat())?;
    let b = b.sum_all_but(&[needed, &a.labels].concat())?;

    let shared = select(&a.labels, |label| b.labels.contains(label));
    let batch = select(&shared, |label| needed.contains(label));
    let summed = select(&shared, |label| !needed.contains(label));
    let rows = select(&a.labels, |label| !shared.contains(label));
    let columns = select(&b.labels, |label| !shared.contains(label));

    let left = a.as_matrices([&batch, &rows, &summed])?;
    let right = b.as_matrices([&batch, &summed, &columns])?;
    // With nothing to sum, each product is a column times a row, which broadcasting computes.
    let product = if summed.is_empty() {
        (&left * &right)?
    } else {
        left.bmm(&right)?
    };
    let sizes = [a.sizes(&batch), a.sizes(&rows), b.sizes(&columns)].concat();
    Ok(Labelled {
        tensor: product.reshape(&sizes[..])?,
        labels: [batch, rows, columns].concat(),
    })
}
// end exercise

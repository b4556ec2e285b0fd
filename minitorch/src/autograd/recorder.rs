//! What an operator's derivative writes to.

use std::sync::Arc;

use super::Node;
use super::saved::SavedTensor;
use crate::dispatch::Call;
use crate::dtype::{Category, Complex64, category};
use crate::{Result, Scalar, Tensor};

/// Turns the gradient of a result, and the saved tensors, into the gradient of one input.
type Formula = Box<dyn Fn(&Tensor, &[Tensor]) -> Result<Tensor> + Send + Sync>;

/// Collects the edges of one result's node.
pub struct Recorder {
    result: Tensor,
    next: Vec<Arc<Node>>,
    /// For each of `next`. Saving can fail, and `input` leaves it to `into_node` to say so.
    formulas: Vec<(Vec<Result<SavedTensor>>, Formula)>,
}

impl Recorder {
    /// Starts on a result that has no history.
    pub(super) fn new(result: &Tensor) -> Self {
        Self {
            result: result.clone(),
            next: Vec::new(),
            formulas: Vec::new(),
        }
    }

    /// Returns the operator's result, to be saved.
    pub fn result(&self) -> Tensor {
        self.result.clone()
    }

    /// Says how to find the gradient of `input`: `formula(gradient of the result, saved)`.
    ///
    /// If `input` needs no gradient, nothing is kept. The formula may ignore broadcasting and type
    /// promotion, which the engine undoes. It must reach tensors through `saved` alone.
    pub fn input<const N: usize>(
        &mut self,
        input: &Tensor,
        saved: [&Tensor; N],
        formula: impl Fn(&Tensor, [&Tensor; N]) -> Result<Tensor> + Send + Sync + 'static,
    ) {
        self.edge(
            input,
            &saved,
            Box::new(move |grad, saved| formula(grad, std::array::from_fn(|n| &saved[n]))),
        );
    }

    /// Like [`input`](Self::input), for a number of saved tensors that is known only at run time.
    pub(super) fn edge(&mut self, input: &Tensor, saved: &[&Tensor], formula: Formula) {
        if let Some(node) = input.gradient_node() {
            self.next.push(node);
            self.formulas.push((
                saved
                    .iter()
                    .map(|x| SavedTensor::new(x, &self.result))
                    .collect(),
                formula,
            ));
        }
    }

    /// Multiplies the gradients of the inputs given so far by `factor`.
    pub fn scale(&mut self, factor: Scalar) {
        self.wrap(|formula| Box::new(move |grad, saved| formula(&scaled(grad, factor)?, saved)));
    }

    /// Turns the formulas given so far into those for complex numbers, if the result is complex.
    ///
    /// PyTorch's gradient of a holomorphic `f` is `gradient * conj(f')`, or `conj(conj(gradient) * f')`.
    pub fn conjugate(&mut self) {
        if category(self.result.dtype()) == Category::Complex {
            self.wrap(|formula| Box::new(move |grad, saved| formula(&grad.conj()?, saved)?.conj()));
        }
    }

    fn wrap(&mut self, around: impl Fn(Formula) -> Formula) {
        self.formulas = self
            .formulas
            .drain(..)
            .map(|(saved, formula)| (saved, around(formula)))
            .collect();
    }

    /// Copies the saved operands that share the result's storage, before a write in place changes them.
    pub(super) fn rescue_operands(&mut self) -> Result<()> {
        let mut saved = self
            .formulas
            .iter_mut()
            .flat_map(|(saved, _)| saved)
            .flatten();
        saved.try_for_each(|saved| saved.rescue(self.result.storage()))
    }

    /// Returns the result with its node, if any input needs a gradient.
    pub(super) fn finish(self, call: &Call) -> Result<Tensor> {
        let result = self.result();
        self.into_node(call)?
            .map_or(Ok(result.clone()), |node| result.with_history(node))
    }

    /// Returns the node, if any input needs a gradient. The result must have been computed.
    pub(super) fn into_node(self, call: &Call) -> Result<Option<Arc<Node>>> {
        if self.next.is_empty() {
            return Ok(None);
        }
        let mut formulas = Vec::new();
        for (saved, formula) in self.formulas {
            let saved = saved
                .into_iter()
                .map(|saved| saved.map(SavedTensor::sealed));
            formulas.push((saved.collect::<Result<Vec<_>>>()?, formula));
        }
        let name = node_name(call.operator.schema().short_name());
        Ok(Some(Node::operator(
            name,
            &self.result,
            self.next,
            move |node, grad, needed| {
                let share = |((saved, formula), &needed): (&(Vec<SavedTensor>, Formula), &bool)| {
                    needed
                        .then(|| formula(grad, &SavedTensor::unpack_all(saved, node)?))
                        .transpose()
                };
                formulas.iter().zip(needed).map(share).collect()
            },
        )))
    }
}

/// Multiplies by a factor that is nearly always 1.
pub(super) fn scaled(gradient: &Tensor, factor: Scalar) -> Result<Tensor> {
    if factor.to::<Complex64>() == Complex64::ONE {
        Ok(gradient.clone())
    } else {
        gradient.mul(factor)
    }
}

/// Turns `log_softmax` into `LogSoftmaxBackward0`.
fn node_name(operator: &str) -> String {
    let mut name = String::new();
    for mut letters in operator.split('_').map(str::chars) {
        name.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        name.extend(letters);
    }
    name + "Backward0"
}

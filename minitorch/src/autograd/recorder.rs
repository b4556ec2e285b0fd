//! What an operator's derivative writes to.

use std::fmt;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::formula::{self, Compute, FewGradients, Formula, Saved, SavedTensors};
use super::input_metadata::is_differentiable;
use super::node::{Edge, Node};
use super::saved::SavedTensor;
use crate::dispatch::{Call, Outputs};
use crate::dtype::{Category, Complex64, category};
use crate::{Error, Result, Scalar, Tensor, ensure};

/// Collects the edges of one call's node, with their formulas and the tensors that those need.
///
/// ```
/// use minitorch::Tensor;
/// use minitorch::autograd::Recorder;
///
/// fn mul(node: &mut Recorder, x: &Tensor, y: &Tensor) {
///     node.input(x, [y], |grad, [y]| grad * y);
///     node.input(y, [x], |grad, [x]| grad * x);
/// }
///
/// /// For an operator that returns `x + y` and `x - y`.
/// fn sum_and_difference(node: &mut Recorder, x: &Tensor, y: &Tensor) {
///     node.inputs([Some(x), Some(y)], |grads, _saved, _needed| {
///         Ok(match (&grads[0], &grads[1]) {
///             (Some(sum), Some(difference)) => {
///                 [Some((sum + difference)?), Some((sum - difference)?)]
///             }
///             (Some(sum), None) => [Some(sum.clone()), Some(sum.clone())],
///             (None, Some(difference)) => [Some(difference.clone()), Some((-difference)?)],
///             (None, None) => [None, None],
///         })
///     });
/// }
/// ```
pub struct Recorder {
    results: Outputs,
    /// For each result, whether it gets the node.
    is_differentiable: SmallVec<[bool; 8]>,
    next: Vec<Edge>,
    formulas: Vec<Formula>,
    saved: Vec<SavedTensor>,
    /// Saving can fail. `into_node` reports it, so that a derivative need not.
    failure: Option<Error>,
}

impl Recorder {
    /// Starts on a result that can have a gradient, and has no history yet.
    pub fn new(result: &Tensor) -> Self {
        Self::for_results(smallvec![result.clone()], smallvec![true])
    }

    fn for_results(results: Outputs, is_differentiable: SmallVec<[bool; 8]>) -> Self {
        Self {
            is_differentiable,
            results,
            next: Vec::new(),
            formulas: Vec::new(),
            saved: Vec::new(),
            failure: None,
        }
    }

    /// Returns the operator's result, or the first of several, to be saved.
    pub fn result(&self) -> Tensor {
        self.result_at(0)
    }

    /// Returns result number `output_nr`, to be saved.
    pub fn result_at(&self, output_nr: usize) -> Tensor {
        self.results[output_nr].clone()
    }

    /// Returns all of the operator's results.
    pub fn results(&self) -> &[Tensor] {
        &self.results
    }

    /// Says that result number `output_nr` has no gradient. Call it before that result is saved.
    ///
    /// Masks and indices never have one.
    pub fn mark_non_differentiable(&mut self, output_nr: usize) {
        self.is_differentiable[output_nr] = false;
    }

    /// Says how to find the gradient of `input`: `formula(gradient of the result, saved)`.
    ///
    /// If `input` needs no gradient, nothing is kept. The formula may ignore broadcasting and type
    /// promotion, which the engine undoes. It must reach tensors through `saved` alone. Of several
    /// results it sees the gradient of the first, so the others must have none.
    pub fn input<const N: usize>(
        &mut self,
        input: &Tensor,
        saved: [&Tensor; N],
        formula: impl Fn(&Tensor, [&Tensor; N]) -> Result<Tensor> + Send + Sync + 'static,
    ) {
        self.input_saving_all(input, saved, move |grad, saved| {
            formula(grad, std::array::from_fn(|n| &saved[n]))
        });
    }

    /// Like [`input`](Self::input), for a number of saved tensors that is known only at run time.
    ///
    /// If `input` has no `gradient_node`, nothing happens. Otherwise that edge joins `self.next`,
    /// each of `saved` is kept with `self.save`, and `self.add_formula` gets a closure for the one
    /// edge. The closure fetches the saved tensors by their tickets, in order, and returns a list
    /// with the result of `formula`. It takes the gradient from `only_gradient`. If there is none,
    /// its list holds `None`.
    pub fn input_saving_all<'a>(
        &mut self,
        input: &Tensor,
        saved: impl IntoIterator<Item = &'a Tensor>,
        formula: impl Fn(&Tensor, &[Tensor]) -> Result<Tensor> + Send + Sync + 'static,
    ) {
        // exercise: autograd/input
        let Some(edge) = input.gradient_node() else {
            return;
        };
        self.next.push(edge);
        let tickets: SmallVec<[Saved; 3]> = saved.into_iter().map(|x| self.save(x)).collect();
        self.add_formula(1, move |grads, saved, _| {
            let Some(grad) = only_gradient(grads)? else {
                return Ok(smallvec![None]);
            };
            let mut tensors = SmallVec::<[Tensor; 3]>::new();
            for &ticket in &tickets {
                tensors.push(saved.get(ticket)?);
            }
            Ok(smallvec![Some(formula(grad, &tensors)?)])
        });
        // end exercise
    }

    /// Keeps `tensor` for a formula that is given to [`inputs`](Self::inputs).
    pub fn save(&mut self, tensor: &Tensor) -> Saved {
        let position = self.results.iter().position(|result| result.is(tensor));
        let output_nr = position.filter(|&output_nr| self.is_differentiable[output_nr]);
        let ticket = Saved(self.saved.len());
        match SavedTensor::new(tensor, output_nr) {
            Ok(saved) => self.saved.push(saved),
            Err(error) => self.failure = Some(error),
        }
        ticket
    }

    /// Says how to find the gradients of several inputs at once: `formula(grads, saved, needed)`.
    ///
    /// `grads` has the gradient of each result, or `None` if the result went unused. At least one is
    /// there. `saved` gives back what [`save`](Self::save) has kept. `needed` says which inputs need
    /// a gradient, and the formula may return `None` for the others. An optional operand that was
    /// left out is `None` in `inputs`, and is never needed.
    pub fn inputs<const N: usize>(
        &mut self,
        inputs: [Option<&Tensor>; N],
        formula: impl Fn(&[Option<Tensor>], &SavedTensors, [bool; N]) -> Result<[Option<Tensor>; N]>
        + Send
        + Sync
        + 'static,
    ) {
        // The positions in `inputs` of those that have an edge.
        let mut positions = SmallVec::<[usize; 3]>::new();
        for (position, input) in inputs.into_iter().enumerate() {
            if let Some(edge) = input.and_then(Tensor::gradient_node) {
                self.next.push(edge);
                positions.push(position);
            }
        }
        self.add_formula(positions.len(), move |grads, saved, needed_edges| {
            let mut needed = [false; N];
            for (&position, &is_needed) in positions.iter().zip(needed_edges) {
                needed[position] = is_needed;
            }
            let mut gradients = formula(grads, saved, needed)?;
            Ok(positions.iter().map(|&at| gradients[at].take()).collect())
        });
    }

    /// Adds the formula for the next `edge_count` edges: `compute(gradients, saved, needed)`.
    fn add_formula(
        &mut self,
        edge_count: usize,
        compute: impl Fn(&[Option<Tensor>], &SavedTensors, &[bool]) -> Result<FewGradients>
        + Send
        + Sync
        + 'static,
    ) {
        let compute: Box<Compute> = Box::new(compute);
        self.formulas.push(Formula {
            edge_count,
            compute,
        });
    }

    /// Multiplies the gradients of the inputs given so far by `factor`.
    pub fn scale(&mut self, factor: Scalar) {
        if !is_one(factor) {
            self.wrap_formulas(move |grad| grad * factor, |gradient| Ok(gradient.clone()));
        }
    }

    /// Turns the formulas given so far into those for complex numbers, if the result is complex.
    ///
    /// PyTorch's gradient of a holomorphic `f` is `gradient * conj(f')`, or `conj(conj(gradient) * f')`.
    pub fn conjugate(&mut self) {
        let is_complex = |result: &Tensor| category(result.dtype()) == Category::Complex;
        if self.results.first().is_some_and(is_complex) {
            self.wrap_formulas(Tensor::conj_physical, Tensor::conj_physical);
        }
    }

    /// Applies `before` to what each formula so far takes, and `after` to what it returns.
    fn wrap_formulas(
        &mut self,
        before: impl Fn(&Tensor) -> Result<Tensor> + Copy + Send + Sync + 'static,
        after: fn(&Tensor) -> Result<Tensor>,
    ) {
        for formula in std::mem::take(&mut self.formulas) {
            self.add_formula(formula.edge_count, move |grads, saved, needed| {
                let grads = map_gradients(grads, before)?;
                map_gradients(&(formula.compute)(&grads, saved, needed)?, after)
            });
        }
    }

    /// Copies the saved operands that share the result's storage, before a write in place changes them.
    pub(super) fn rescue_operands(&mut self) -> Result<()> {
        for saved in &mut self.saved {
            saved.copy_if_in(self.results[0].storage())?;
        }
        Ok(())
    }

    /// Returns the result with its node, if any input needs a gradient.
    pub(super) fn finish(self, call: &Call) -> Result<Tensor> {
        Ok(self.finish_all(call)?.swap_remove(0))
    }

    /// Returns the several `results` of `call` with one node, which `derivative` describes.
    pub(super) fn record_together(
        results: Outputs,
        call: &Call,
        derivative: impl Fn(&mut Self, &Call) -> Result<()>,
    ) -> Result<Outputs> {
        let dtypes = results.iter().map(Tensor::dtype);
        let can_have_gradient = dtypes.map(is_differentiable).collect();
        let mut all = Self::for_results(results, can_have_gradient);
        if all.is_differentiable.contains(&true) {
            derivative(&mut all, call)?;
        }
        all.finish_all(call)
    }

    /// Returns the results, in order, with the node that `into_node` makes.
    ///
    /// Each result that `is_differentiable` is replaced by its `with_history`, along an [`Edge`] to
    /// the node's input of the same number. The others stay as they are. So do all of them if there
    /// is no node.
    fn finish_all(self, call: &Call) -> Result<Outputs> {
        // exercise: autograd/history
        let mut results = self.results.clone();
        let is_differentiable = self.is_differentiable.clone();
        let Some(node) = self.into_node(call)? else {
            return Ok(results);
        };
        for (input_nr, result) in results.iter_mut().enumerate() {
            if is_differentiable[input_nr] {
                let node = node.clone();
                *result = result.with_history(Edge { node, input_nr })?;
            }
        }
        Ok(results)
        // end exercise
    }

    /// Returns the node, if any input needs a gradient. The results must have been computed.
    pub(super) fn into_node(self, call: &Call) -> Result<Option<Arc<Node>>> {
        self.into_named_node(node_name(call.operator.schema().short_name()))
    }

    /// Returns the node, or `None` if there are no edges. The results must have been computed.
    ///
    /// The node is made for the slice of all `self.results`, with the edges `self.next`. Its
    /// backward function owns the formulas and the saved tensors, and passes them to
    /// `formula::evaluate`. Each saved tensor must first `note_version`, since the call may have
    /// written to it after it was saved. If there are any, the node is told to `mark_as_saving`.
    pub fn into_named_node(self, name: String) -> Result<Option<Arc<Node>>> {
        if let Some(error) = self.failure {
            return Err(error);
        }
        // exercise: autograd/build
        if self.next.is_empty() {
            return Ok(None);
        }
        let formulas = self.formulas;
        let mut saved = self.saved;
        for tensor in &mut saved {
            tensor.note_version();
        }
        let is_saving = !saved.is_empty();
        let node = Node::operator(
            name,
            &self.results[..],
            self.next,
            move |node, grads, needed| formula::evaluate(&formulas, &saved, node, grads, needed),
        );
        if is_saving {
            node.mark_as_saving();
        }
        Ok(Some(node))
        // end exercise
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder")
            .field("results", &self.results)
            .field("next", &self.next)
            .finish_non_exhaustive()
    }
}

/// Returns the gradient of the first result, for a formula that would overlook any other.
fn only_gradient(grads: &[Option<Tensor>]) -> Result<Option<&Tensor>> {
    ensure!(
        grads[1..].iter().all(Option::is_none),
        NotImplemented,
        "the operator has several results, and a derivative only for the first.\n\
         Give the recorder a formula for them all with `inputs`, or `detach` the others."
    );
    Ok(grads[0].as_ref())
}

fn map_gradients(
    gradients: &[Option<Tensor>],
    f: impl Fn(&Tensor) -> Result<Tensor>,
) -> Result<FewGradients> {
    let mut mapped = FewGradients::new();
    for gradient in gradients {
        mapped.push(gradient.as_ref().map(&f).transpose()?);
    }
    Ok(mapped)
}

fn is_one(factor: Scalar) -> bool {
    factor.to::<Complex64>() == Complex64::ONE
}

/// Multiplies by a factor that is nearly always 1.
pub(super) fn scaled(gradient: &Tensor, factor: Scalar) -> Result<Tensor> {
    if is_one(factor) {
        return Ok(gradient.clone());
    }
    gradient * factor
}

/// Turns `log_softmax` into `LogSoftmaxBackward0`.
fn node_name(operator: &str) -> String {
    const SUFFIX: &str = "Backward0";
    let mut name = String::with_capacity(operator.len() + SUFFIX.len());
    for word in operator.split('_') {
        let mut letters = word.chars();
        name.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        name.extend(letters);
    }
    name + SUFFIX
}

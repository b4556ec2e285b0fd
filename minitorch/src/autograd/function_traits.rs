//! What a function with a derivative of your own provides: `torch.autograd.Function`.

use crate::{Result, Tensor};

/// A function whose derivative is given, not worked out. Call it through
/// [`apply_custom`](crate::autograd::apply_custom).
///
/// It may have several results, and may write to its inputs. [`Function`] is a shorter way to write
/// one that does neither.
///
/// ```
/// use minitorch::autograd::{CustomFunction, FunctionCtx, apply_custom};
/// use minitorch::{Result, Tensor};
///
/// /// Returns `2 * x` and `3 * x`.
/// struct Multiples;
///
/// impl CustomFunction for Multiples {
///     fn forward(&mut self, _: &mut FunctionCtx, inputs: &[&Tensor]) -> Result<Vec<Tensor>> {
///         Ok(vec![(inputs[0] * 2)?, (inputs[0] * 3)?])
///     }
///
///     fn backward(&self, grads: &[Option<Tensor>], _: &[Tensor]) -> Result<Vec<Option<Tensor>>> {
///         let [Some(of_double), Some(of_triple)] = grads else {
///             unreachable!("a result that went unused gets zeros");
///         };
///         Ok(vec![Some(((of_double * 2)? + of_triple * 3)?)])
///     }
/// }
///
/// let x = Tensor::ones([2])?.requires_grad_(true)?;
/// let results = apply_custom(Multiples, &[&x])?;
/// assert_eq!(results[1].to_vec::<f32>()?, [3.0, 3.0]);
/// # Ok::<(), minitorch::Error>(())
/// ```
pub trait CustomFunction: Send + Sync + 'static {
    /// Returns the name of its node.
    fn name(&self) -> &str {
        "FunctionBackward"
    }

    /// Returns the results. It runs inside `no_grad`.
    ///
    /// Tensors that `backward` will need go to `ctx`, and anything else may be kept in `self`.
    fn forward(&mut self, ctx: &mut FunctionCtx, inputs: &[&Tensor]) -> Result<Vec<Tensor>>;

    /// Returns a gradient for every input, given that of each result. `None` stands for zeros.
    fn backward(&self, grads: &[Option<Tensor>], saved: &[Tensor]) -> Result<Vec<Option<Tensor>>>;
}

/// What the `forward` of a [`CustomFunction`] tells autograd.
#[derive(Debug)]
pub struct FunctionCtx {
    needs_input_grad: Vec<bool>,
    pub(super) to_save: Vec<Tensor>,
    pub(super) dirty: Vec<Tensor>,
    pub(super) non_differentiable: Vec<Tensor>,
    pub(super) materialize_grads: bool,
}

impl FunctionCtx {
    pub(super) fn new(inputs: &[&Tensor]) -> Self {
        Self {
            needs_input_grad: inputs.iter().map(|input| input.requires_grad()).collect(),
            to_save: Vec::new(),
            dirty: Vec::new(),
            non_differentiable: Vec::new(),
            materialize_grads: true,
        }
    }

    /// Returns whether each input requires grad. `backward` may return `None` for the others.
    pub fn needs_input_grad(&self) -> &[bool] {
        &self.needs_input_grad
    }

    /// Adds `tensor` to those that `backward` is given. If it is written to before then, the
    /// backward pass fails.
    pub fn save_for_backward(&mut self, tensor: &Tensor) {
        self.to_save.push(tensor.clone());
    }

    /// Says that `forward` has written to `input`, which it must also return.
    pub fn mark_dirty(&mut self, input: &Tensor) {
        self.dirty.push(input.clone());
    }

    /// Says that `result` has no gradient. Masks and indices never have one.
    pub fn mark_non_differentiable(&mut self, result: &Tensor) {
        self.non_differentiable.push(result.clone());
    }

    /// Sets whether `backward` gets zeros, as it does by default, or `None`, for a result that went
    /// unused.
    pub fn set_materialize_grads(&mut self, materialize: bool) {
        self.materialize_grads = materialize;
    }
}

/// A function of one result whose derivative is given, not worked out. Call it through
/// [`apply`](crate::autograd::apply).
pub trait Function: Send + Sync + 'static {
    /// Returns the name of its node.
    fn name(&self) -> &str {
        "FunctionBackward"
    }

    /// Returns the result, and the tensors that `backward` will need. It must not write to an input.
    fn forward(&self, inputs: &[&Tensor]) -> Result<(Tensor, Vec<Tensor>)>;

    /// Returns a gradient for every input, given that of the result. `None` stands for zeros.
    fn backward(&self, gradient: &Tensor, saved: &[Tensor]) -> Result<Vec<Option<Tensor>>>;
}

/// A [`Function`] as a [`CustomFunction`].
pub(super) struct OneResult<F>(pub F);

impl<F: Function> CustomFunction for OneResult<F> {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn forward(&mut self, ctx: &mut FunctionCtx, inputs: &[&Tensor]) -> Result<Vec<Tensor>> {
        let (result, to_save) = self.0.forward(inputs)?;
        ctx.to_save = to_save;
        Ok(vec![result])
    }

    fn backward(&self, grads: &[Option<Tensor>], saved: &[Tensor]) -> Result<Vec<Option<Tensor>>> {
        let gradient = grads[0].as_ref().expect("the gradients are materialised");
        self.0.backward(gradient, saved)
    }
}

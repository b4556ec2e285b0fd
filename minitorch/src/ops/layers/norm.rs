//! Layer normalisation.

use super::operands::{check_floating, check_matches, finished, widened};
use crate::dispatch::Key;
use crate::dispatch::KeySet;
use crate::layout::Dims;
use crate::ops::create::to_sizes;
use crate::ops::variance::squared_deviations;
use crate::ops::{IntList, Operators, aten};
use crate::{MemoryFormat, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    let native = ops.operator(aten::native_layer_norm);
    ops.compose(aten::layer_norm, move |(x, shape, weight, bias, eps)| {
        let mut operands = [Some(x), weight, bias].into_iter().flatten();
        let is_recorded = operands.any(Tensor::would_be_recorded);
        if is_recorded || native.has_kernel_for(Key::backend(x.device())) {
            return Ok(Tensor::native_layer_norm(x, shape, weight, bias, eps)?.0);
        }
        // Only a backward pass reads the statistics, and the composite kernel pays extra for them.
        LayerNorm::new(x, shape, weight, bias)?.output(eps)
    });
    ops.implement(
        aten::native_layer_norm,
        KeySet::BACKENDS,
        |(x, shape, weight, bias, eps)| {
            let layer = LayerNorm::new(x, shape, weight, bias)?;
            let (mean, rstd) = layer.statistics(eps)?;
            Ok((layer.output(eps)?, mean, rstd))
        },
    );
}

/// The operands of a layer normalisation, which have been checked.
pub(crate) struct LayerNorm<'a> {
    pub x: &'a Tensor,
    pub weight: Option<&'a Tensor>,
    pub bias: Option<&'a Tensor>,
    /// The first of the dimensions that are normalised.
    first_dim: usize,
}

impl<'a> LayerNorm<'a> {
    pub fn new(
        x: &'a Tensor,
        shape: &[i64],
        weight: Option<&'a Tensor>,
        bias: Option<&'a Tensor>,
    ) -> Result<Self> {
        let shape = to_sizes(shape)?;
        ensure!(
            !shape.is_empty() && x.sizes().ends_with(&shape),
            Runtime,
            "normalized_shape is {shape:?}, and the input has sizes {:?}.\n\
             Expected one or more of the input's last sizes.",
            x.sizes()
        );
        check_floating(x.dtype())?;
        if let Some(weight) = weight {
            check_parameter("weight", weight, x, &shape)?;
        }
        if let Some(bias) = bias {
            check_parameter("bias", bias, x, &shape)?;
        }
        let first_dim = x.dim() - shape.len();
        Ok(Self {
            x,
            weight,
            bias,
            first_dim,
        })
    }

    /// Returns how many rows are normalised, and how many elements each has.
    pub fn rows_and_len(&self) -> [usize; 2] {
        let (batch, shape) = self.x.sizes().split_at(self.first_dim);
        [batch.iter().product(), shape.iter().product()]
    }

    /// Returns the sizes of `mean` and `rstd`, which broadcast to those of `x`.
    pub fn statistics_sizes(&self) -> Dims {
        let mut sizes = Dims::from_slice(self.x.sizes());
        sizes[self.first_dim..].fill(1);
        sizes
    }

    /// Returns each row's mean, and the reciprocal of its standard deviation.
    pub fn statistics(&self, eps: f64) -> Result<(Tensor, Tensor)> {
        let x = widened(self.x)?;
        let dims = self.dims().to_ints();
        let [_, len] = self.rows_and_len();
        let mean = x.mean_dims_options(&dims[..]).keepdim(true).call()?;
        let variance = (squared_deviations(&x, &dims, true)? / len as f64)?;
        Ok((mean, (variance + eps)?.rsqrt()?))
    }

    fn output(&self, eps: f64) -> Result<Tensor> {
        let mut y = standardized(&widened(self.x)?, &self.dims(), eps)?;
        if let Some(weight) = self.weight {
            y = (y * weight)?;
        }
        if let Some(bias) = self.bias {
            y = (y + bias)?;
        }
        finished(y, self.x.dtype(), MemoryFormat::Contiguous)
    }

    fn dims(&self) -> Dims {
        (self.first_dim..self.x.dim()).collect()
    }
}

/// Brings `x` to mean 0 and variance 1 over the dimensions `dims`.
///
/// The variance is the mean of the squared differences from the mean, with no correction, and
/// `eps` is added to it under the square root. It must stay accurate beside a large mean.
fn standardized(x: &Tensor, dims: &[usize], eps: f64) -> Result<Tensor> {
    // exercise: gpt/layer-norm
    let centred = x.sub(x.mean_dims_with(dims, true, None)?)?;
    let variance = centred.mul(&centred)?.mean_dims_with(dims, true, None)?;
    centred.mul(variance.add(eps)?.rsqrt()?)
    // end exercise
}

fn check_parameter(name: &str, parameter: &Tensor, x: &Tensor, shape: &[usize]) -> Result<()> {
    ensure!(
        parameter.sizes() == shape,
        Runtime,
        "the {name} has sizes {:?}.\nExpected normalized_shape, {shape:?}.",
        parameter.sizes()
    );
    // A half-precision model may keep these few numbers in float32.
    if parameter.dtype() == x.dtype().compute_type() && parameter.device() == x.device() {
        return Ok(());
    }
    check_matches(name, parameter, x)
}

//! Layer normalisation in one kernel, and its gradients in one and two sums.

use minitorch_kernels::cuda::RowKernel;

use super::run;
use crate::autograd::{Function, apply, is_grad_enabled};
use crate::{Result, Tensor};

pub(super) fn layer_norm(input_weight_bias: [&Tensor; 3], eps: f64) -> Result<Tensor> {
    apply(LayerNorm { eps: eps as f32 }, &input_weight_bias)
}

struct LayerNorm {
    eps: f32,
}

impl Function for LayerNorm {
    fn name(&self) -> &str {
        "LayerNormBackward"
    }

    fn forward(&self, inputs: &[&Tensor]) -> Result<(Tensor, Vec<Tensor>)> {
        let (x, weight) = (inputs[0], inputs[1]);
        let y = run(RowKernel::LayerNorm(self.eps), x, inputs, x.sizes())?;
        Ok((y, vec![x.clone(), weight.clone()]))
    }

    fn backward(&self, grad: &Tensor, saved: &[Tensor]) -> Result<Vec<Option<Tensor>>> {
        let (x, weight) = (&saved[0], &saved[1]);
        let (of_x, for_weight) = if is_grad_enabled() {
            self.by_operators(x, weight, grad)?
        } else {
            let kernel = RowKernel::LayerNormBackward(self.eps);
            let both = run(kernel, x, &[x, weight, grad], &[&[2], x.sizes()].concat())?;
            (both.select(0, 0)?, both.select(0, 1)?)
        };
        let over_rows = |terms: &Tensor| terms.reshape([-1, weight.numel() as i64])?.sum_dims([0]);
        Ok(vec![
            Some(of_x),
            Some(over_rows(&for_weight)?),
            Some(over_rows(grad)?),
        ])
    }
}

impl LayerNorm {
    /// Does what `layer_norm_backward` does in `layer_norm.cu`.
    fn by_operators(&self, x: &Tensor, weight: &Tensor, grad: &Tensor) -> Result<(Tensor, Tensor)> {
        let mean = |x: &Tensor| x.mean_dims_with([-1], true, None);
        let centred = x.sub(mean(x)?)?;
        let scale = mean(&centred.mul(&centred)?)?
            .add(f64::from(self.eps))?
            .rsqrt()?;
        let (z, of_z) = (centred.mul(&scale)?, grad.mul(weight)?);
        let of_x = of_z
            .sub(mean(&of_z)?)?
            .sub(z.mul(mean(&of_z.mul(&z)?)?)?)?
            .mul(scale)?;
        Ok((of_x, grad.mul(z)?))
    }
}

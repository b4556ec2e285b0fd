//! Attention's mask and softmax in one kernel.

use minitorch_kernels::cuda::RowKernel;

use super::run;
use crate::autograd::{Function, apply, is_grad_enabled};
use crate::{Result, Tensor};

pub(super) fn causal_softmax(scores: &Tensor) -> Result<Tensor> {
    apply(
        CausalSoftmax {
            queries: scores.size(-2)? as u64,
        },
        &[scores],
    )
}

struct CausalSoftmax {
    queries: u64,
}

impl Function for CausalSoftmax {
    fn name(&self) -> &str {
        "CausalSoftmaxBackward"
    }

    fn forward(&self, inputs: &[&Tensor]) -> Result<(Tensor, Vec<Tensor>)> {
        let scores = inputs[0];
        let shares = run(
            RowKernel::CausalSoftmax(self.queries),
            scores,
            inputs,
            scores.sizes(),
        )?;
        Ok((shares.clone(), vec![shares]))
    }

    fn backward(&self, grad: &Tensor, saved: &[Tensor]) -> Result<Vec<Option<Tensor>>> {
        let shares = &saved[0];
        let of_scores = if is_grad_enabled() {
            grad.sub(grad.mul(shares)?.sum_dims_with([-1], true, None)?)?
                .mul(shares)?
        } else {
            let kernel = RowKernel::CausalSoftmaxBackward(self.queries);
            run(kernel, shares, &[shares, grad], shares.sizes())?
        };
        Ok(vec![Some(of_scores)])
    }
}

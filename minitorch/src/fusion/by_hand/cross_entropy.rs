//! The mean cross-entropy in two kernels, and its gradient in one.

use minitorch_kernels::cuda::RowKernel;

use super::run;
use crate::autograd::{Function, apply, is_grad_enabled};
use crate::{Result, Tensor};

pub(super) fn mean_cross_entropy(
    scores: &Tensor,
    classes: &Tensor,
    ignored: i64,
) -> Result<Tensor> {
    apply(MeanCrossEntropy { ignored }, &[scores, classes])
}

struct MeanCrossEntropy {
    ignored: i64,
}

impl Function for MeanCrossEntropy {
    fn name(&self) -> &str {
        "CrossEntropyBackward"
    }

    fn forward(&self, inputs: &[&Tensor]) -> Result<(Tensor, Vec<Tensor>)> {
        let (scores, classes) = (inputs[0], inputs[1]);
        let sizes = [classes.numel() + 1, 3];
        let summaries = run(
            RowKernel::SummarizeScores(self.ignored),
            scores,
            inputs,
            &sizes,
        )?;
        let loss = run(RowKernel::MeanLoss, scores, &[&summaries], &[])?;
        Ok((loss, vec![scores.clone(), classes.clone(), summaries]))
    }

    fn backward(&self, grad: &Tensor, saved: &[Tensor]) -> Result<Vec<Option<Tensor>>> {
        let (scores, classes, summaries) = (&saved[0], &saved[1], &saved[2]);
        let of_scores = if is_grad_enabled() {
            let columns = Tensor::arange_with(0, scores.size(1)? as i64, 1, None, scores.device())?;
            let classes = classes.unsqueeze(1)?;
            let is_counted = classes.ne(self.ignored)?;
            let shares = grad
                .div(is_counted.sum()?.clamp_with(1, None)?)?
                .mul(&is_counted)?;
            scores
                .softmax(1)?
                .sub(columns.eq(&classes)?.to_dtype(scores.dtype())?)?
                .mul(shares)?
        } else {
            let kernel = RowKernel::MeanLossBackward(self.ignored);
            run(
                kernel,
                scores,
                &[scores, classes, summaries, grad],
                scores.sizes(),
            )?
        };
        Ok(vec![Some(of_scores), None])
    }
}

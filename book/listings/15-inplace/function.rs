use minitorch::autograd::{Function, apply};
use minitorch::{Result, Tensor};

// ANCHOR: all
/// 1 where x is positive and 0 elsewhere, with a made-up derivative of 1.
struct Step;

impl Function for Step {
    fn forward(&self, x: &[&Tensor]) -> Result<(Tensor, Vec<Tensor>)> {
        Ok((x[0].gt(0)?.to_dtype(x[0].dtype())?, vec![]))
    }

    fn backward(&self, g: &Tensor, _: &[Tensor]) -> Result<Vec<Option<Tensor>>> {
        Ok(vec![Some(g.clone())])
    }
}

fn main() -> Result<()> {
    let x = Tensor::from_slice(&[-2.0_f32, 3.0], &[2])?.requires_grad_(true)?;
    let y = apply(Step, &[&x])?;
    y.mul(7)?.sum()?.backward()?;
    println!("{y}\n{:?}", x.grad());
    Ok(())
}
// ANCHOR_END: all

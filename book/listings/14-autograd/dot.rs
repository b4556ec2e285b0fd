use minitorch::autograd::graph_dot;
use minitorch::{Result, Tensor};

fn main() -> Result<()> {
    // ANCHOR: all
    let x = Tensor::ones([2])?.requires_grad_(true)?;
    let y = (x.exp()? * &x)?;
    print!("{}", graph_dot(&y)?);
    // ANCHOR_END: all
    Ok(())
}

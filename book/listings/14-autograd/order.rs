use minitorch::autograd::{graph_tree, trace_backward};
use minitorch::{Result, Tensor};

fn main() -> Result<()> {
    // ANCHOR: all
    let x = Tensor::full((), 3.0)?.requires_grad_(true)?;
    let s = (&x * &x)?;
    let y = (&s * 2 + &s)?;
    println!("{}", graph_tree(&y)?);
    print!("{}", trace_backward(&y)?);
    // ANCHOR_END: all
    Ok(())
}

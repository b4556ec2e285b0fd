use minitorch::{Result, Tensor};

fn main() -> Result<()> {
    // ANCHOR: all
    let x = Tensor::full((), 3.0)?.requires_grad_(true)?;
    let s = (&x * &x)?;
    let y = (&s * 2 + &s)?;
    println!("{y}");
    y.backward()?;
    println!("{}", x.grad().unwrap());
    // ANCHOR_END: all
    Ok(())
}

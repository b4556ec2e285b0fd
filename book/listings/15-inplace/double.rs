use minitorch::autograd::{Graph, grad};
use minitorch::{Result, Tensor};

fn main() -> Result<()> {
    // ANCHOR: all
    let x = Tensor::full((), 2.0)?.requires_grad_(true)?;
    let mut y = x.mul(&x)?.mul(&x)?;
    for order in 1..=3 {
        y = grad(&[(&y, None)], &[&x], Graph::Create)?
            .remove(0)
            .unwrap();
        println!("derivative {order}: {}", y.item::<f32>()?);
    }
    // ANCHOR_END: all
    Ok(())
}

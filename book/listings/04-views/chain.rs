use minitorch::{Result, Tensor};

fn main() -> Result<()> {
    // ANCHOR: all
    let numbers: Vec<i64> = (0..12).collect();
    let x = Tensor::from_slice(&numbers, &[3, 4])?;
    let last_row = x.layout().select(0, -1)?;
    let pairs = last_row.unfold(0, 2, 1)?;
    println!("{pairs:?}");
    println!("{}", x.with_layout(pairs)?);
    // ANCHOR_END: all
    Ok(())
}

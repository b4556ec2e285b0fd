use minitorch::dispatch::{KeySet, Value, trace};
use minitorch::{Result, Tensor, dispatcher};

fn main() -> Result<()> {
    // ANCHOR: all
    let column = dispatcher().define("mine::column(Tensor x) -> Tensor")?;
    column.register_composite(KeySet::COMPOSITE, |call| {
        let x: &Tensor = call.arg(0)?;
        Ok(vec![x.t()?.select(0, 0)?].into())
    })?;

    let x = Tensor::arange(0, 6)?.view([2, 3])?;
    let (outputs, calls) = trace(|| column.call(&[Value::Tensor(&x)]));
    print!("{}\n{calls}", outputs?[0]);
    // ANCHOR_END: all
    Ok(())
}

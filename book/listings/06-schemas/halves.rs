use minitorch::dispatch::{Key, Value};
use minitorch::library::Overload;
use minitorch::{DType, Device, Result, Tensor, fake_mode};

fn main() -> Result<()> {
    // ANCHOR: all
    let halves = Overload::define("my::halves(Tensor x, int n=1) -> Tensor")?;
    halves.register(Key::Cpu, |call| {
        let (x, n): (&Tensor, i64) = (call.arg(0)?, call.arg(1)?);
        let values = x.to_vec::<i64>()?;
        let halved: Vec<i64> = values.iter().map(|v| v >> n).collect();
        Ok(vec![Tensor::from_slice(&halved, x.sizes())?].into())
    })?;
    halves.register(Key::Meta, |call| {
        let x: &Tensor = call.arg(0)?;
        let y = Tensor::empty_with(x.sizes(), DType::I64, x.device(), None)?;
        Ok(vec![y].into())
    })?;

    let x = Tensor::arange(6, 10)?;
    println!(
        "{}",
        halves.call(&[(&x).into()], &[("n", Value::Int(2))])?[0]
    );
    let gpu = Device::Cuda(7);
    let fake = fake_mode(|| Tensor::empty_with([4], DType::I64, gpu, None))?;
    println!("{}", halves.call(&[(&fake).into()], &[])?[0]);
    println!("{}", halves.call(&[Value::Int(2)], &[]).unwrap_err());
    // ANCHOR_END: all
    Ok(())
}

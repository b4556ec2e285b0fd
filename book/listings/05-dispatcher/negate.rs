use minitorch::dispatch::{Dispatcher, Key, Value};
use minitorch::{Result, Tensor};

fn main() -> Result<()> {
    // ANCHOR: all
    let dispatcher = Dispatcher::default();
    let negate = dispatcher.define("mine::negate(Tensor x) -> Tensor")?;
    negate.register(Key::Cpu, |call| {
        let x: &Tensor = call.arg(0)?;
        let negated: Vec<i64> = x.to_vec::<i64>()?.iter().map(|v| -v).collect();
        Ok(vec![Tensor::from_slice(&negated, x.sizes())?].into())
    })?;
    dispatcher.register_fallback(Key::Autograd, |call| {
        println!("before: at {:?} of {:?}", call.key, call.keys);
        let outputs = call.redispatch()?;
        println!("after: {}", outputs[0]);
        Ok(outputs)
    })?;

    let x = Tensor::from_slice(&[3_i64, -4], &[2])?;
    negate.call(&[Value::Tensor(&x)])?;
    // ANCHOR_END: all
    Ok(())
}

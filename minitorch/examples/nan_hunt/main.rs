//! Finds the operator that makes the first NaN, with operators and a mode of your own.

mod mode;
mod operators;
mod reductions;

use minitorch::dispatch::{Dispatcher, Value, including};
use minitorch::{Result, Tensor};

fn main() -> Result<()> {
    let dispatcher = Dispatcher::default();
    let sum = reductions::define_sum(&dispatcher)?;
    let count_nans = reductions::define_count_nans(&dispatcher)?;
    let divide = operators::define_divide(&dispatcher)?;
    let normalize = operators::define_normalize(&dispatcher, sum, divide)?;
    dispatcher.register_fallback(mode::NAN_CHECK, move |call| {
        mode::check_for_nans(call, &count_nans)
    })?;

    for counts in [[1.0_f32, 0.0, 3.0], [0.0, 0.0, 0.0]] {
        let x = Tensor::from_slice(&counts, &[3])?;
        let run = || normalize.call(&[Value::Tensor(&x)]);
        println!("normalize({counts:?})");
        println!("  mode off: {}", run()?[0]);
        match including(mode::NAN_CHECK, run) {
            Ok(outputs) => println!("  mode on:  {}", outputs[0]),
            Err(error) => println!("  mode on:  {error}"),
        }
    }
    Ok(())
}

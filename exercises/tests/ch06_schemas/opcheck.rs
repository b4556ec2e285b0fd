use std::sync::{Arc, Mutex};

use exercises::case;
use minitorch::dispatch::{Key, Outputs, Value};
use minitorch::library::Overload;
use minitorch::{Result, Tensor};

#[test]
fn the_second_call_gets_a_fake_of_every_tensor() -> Result<()> {
    let probe = Overload::define("opcheck::probe(Tensor x, int n, Tensor[] xs) -> ()")?;
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    probe.register(Key::Cpu, |_| Ok(Outputs::new()))?;
    probe.register(Key::Meta, move |call| {
        let mut tensors = vec![call.arg::<&Tensor>(0)?];
        tensors.extend(call.arg::<&[Tensor]>(2)?);
        let n: i64 = call.arg(1)?;
        let mut log = log.lock().unwrap();
        for x in tensors {
            log.push((n, x.numel(), x.is_fake()));
        }
        Ok(Outputs::new())
    })?;
    let x = Tensor::empty([2])?;
    let xs = [Tensor::empty([3])?, Tensor::empty([5])?];
    let case = case!("probe(x, 7, [y, z]): for each tensor, n, its length and whether it is fake");
    case.ok(probe.opcheck(
        &[Value::Tensor(&x), Value::Int(7), Value::Tensors(&xs)],
        &[],
    ));
    let expected = vec![(7, 2, true), (7, 3, true), (7, 5, true)];
    case.equal(expected, seen.lock().unwrap().clone());
    Ok(())
}

#[test]
fn finds_the_wrong_meta_kernel_of_a_factory() -> Result<()> {
    let make = Overload::define("opcheck::make(int n) -> Tensor")?;
    make.register(Key::Cpu, |call| {
        Ok(vec![Tensor::empty([call.arg::<i64>(0)?])?].into())
    })?;
    make.register(Key::Meta, |_| Ok(vec![Tensor::empty([3])?].into()))?;
    let check = |n| make.opcheck(&[Value::Int(n)], &[]);
    case!("make(3), on which the two kernels agree").ok(check(3));
    case!("make(4), for which the Meta kernel gives sizes [3]")
        .advice("With no tensor among the arguments, only fake mode leads to the Meta kernel.")
        .refused(check(4), &["[4]", "[3]"]);
    Ok(())
}

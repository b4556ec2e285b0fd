use std::sync::OnceLock;

use exercises::case;
use minitorch::dispatch::{Key, Value};
use minitorch::library::Overload;
use minitorch::{DType, Device, Result, Tensor};

use super::fake_on;

/// An operator can be defined only once in a process.
fn distances() -> &'static Overload {
    static DISTANCES: OnceLock<Result<Overload>> = OnceLock::new();
    case!("`define()`").ok(DISTANCES.get_or_init(super::distances::define).as_ref())
}

/// The points (0, 0) and (1, 1), and the points (3, 4), (1, 1) and (-5, 12) as a transposed view.
fn points() -> Result<(Tensor, Tensor)> {
    let a = Tensor::from_slice(&[0_f32, 0., 1., 1.], &[2, 2])?;
    Ok((
        a,
        Tensor::from_slice(&[3_f32, 1., -5., 4., 1., 12.], &[2, 3])?.t()?,
    ))
}

#[test]
fn has_the_signature_of_the_python_function() -> Result<()> {
    let (a, b) = points()?;
    let (a, b) = (Value::Tensor(&a), Value::Tensor(&b));
    case!("the operator's name")
        .equal("nearest::distances", distances().operator().schema().name());
    case!("distances(b=b, a=a, p=0.5)")
        .ok(distances().call(&[], &[("b", b), ("a", a), ("p", Value::Float(0.5))]));
    case!("distances(a, b, 1.0)")
        .advice("`p` is keyword-only.")
        .refused(
            distances().call(&[a, b, Value::Float(1.0)], &[]),
            &["positional"],
        );
    case!("whether the schema has a `!`")
        .equal(false, distances().operator().schema().is_mutating());
    Ok(())
}

#[test]
fn computes_on_the_cpu() -> Result<()> {
    let (a, b) = points()?;
    let euclid = [25_f64, 2., 169., 13., 0., 157.].map(f64::sqrt);
    for (keywords, expected) in [
        (&[][..], euclid),
        (&[("p", Value::Int(1))], [7., 2., 17., 5., 0., 17.]),
    ] {
        let case = case!("{a} and {b} with the keywords {keywords:?}");
        let outputs = case.ok(distances().call(&[(&a).into(), (&b).into()], keywords));
        case.equal(&[2, 3][..], outputs[0].sizes());
        case.close(&expected, &case.ok(outputs[0].to_vec::<f32>()), 1e-6);
    }
    Ok(())
}

#[test]
fn the_cpu_s_kernel_checks_too() -> Result<()> {
    let (a, b) = points()?;
    let advice = "A real call never visits the Meta kernel. Both must call `empty_result`.";
    case!("sizes [2, 2] and [2, 3] on the CPU")
        .advice(advice)
        .refused(distances().call(&[(&a).into(), (&b.t()?).into()], &[]), &[]);
    case!("p = -1 on the CPU").advice(advice).refused(
        distances().call(&[(&a).into(), (&b).into()], &[("p", Value::Int(-1))]),
        &[],
    );
    Ok(())
}

#[test]
fn works_on_fake_tensors() -> Result<()> {
    let (a, b) = points()?;
    case!("`opcheck`").ok(distances().opcheck(&[(&a).into(), (&b).into()], &[]));
    let x = fake_on(Device::Cuda(2), &[9, 4], DType::F32);
    let case = case!("{x}, twice");
    let y = &case.ok(distances().call(&[(&x).into(), (&x).into()], &[]))[0];
    case.equal(
        (true, Device::Cuda(2), &[9, 9][..]),
        (y.is_fake(), y.device(), y.sizes()),
    );
    case!("a kernel for Cuda")
        .advice("Register at `Cpu` and `Meta` alone.")
        .refused(
            distances()
                .operator()
                .lookup(Key::Cuda.into())
                .map(|(key, _)| key),
            &[],
        );
    Ok(())
}

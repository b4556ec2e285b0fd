//! An operator of your own: the distance from each row of one matrix to each row of another.

use minitorch::library::Overload;
use minitorch::{Result, Tensor};

/// The Meta kernel: checks the arguments, and returns an empty result. It reads no element.
///
/// `a` is `[n, d]` and `b` is `[m, d]`, where any size may be 0. Both are `float32` and on one
/// device, and `p` is above 0, which a NaN is not. Anything else is an error, of any kind, that
/// shows the sizes, dtypes, devices or `p` at fault. The result is a contiguous `float32` `[n, m]`
/// on that device.
pub fn empty_result(a: &Tensor, b: &Tensor, p: f64) -> Result<Tensor> {
    // exercise: schemas/meta-kernel
    use minitorch::{DType, bail, ensure};
    let (n, m) = match (a.sizes(), b.sizes()) {
        (&[n, d], &[m, e]) if d == e => (n, m),
        (a, b) => bail!(
            Runtime,
            "got sizes {a:?} and {b:?}.\nExpected [n, d] and [m, d]."
        ),
    };
    for dtype in [a.dtype(), b.dtype()] {
        ensure!(
            dtype == DType::F32,
            Runtime,
            "got {dtype}.\nExpected float32; use `to_dtype`."
        );
    }
    let (device, other) = (a.device(), b.device());
    ensure!(
        device == other,
        Runtime,
        "a is on {device}, b on {other}.\nMove one with `to_device`."
    );
    ensure!(p > 0.0, Value, "p is {p}.\nExpected a number above 0.");
    Tensor::empty_options([n, m])
        .dtype(DType::F32)
        .device(device)
        .call()
    // end exercise
}

/// Defines the operator `nearest::distances`, and gives it kernels for `Meta` and `Cpu` alone.
///
/// In Python it would be `def distances(a: Tensor, b: Tensor, *, p: float = 2.0) -> Tensor`. Both
/// kernels refuse what [`empty_result`] refuses. The CPU's result has the elements of `all_pairs`.
pub fn define() -> Result<Overload> {
    // exercise: schemas/custom-op
    use minitorch::dispatch::Key;
    let schema = "nearest::distances(Tensor a, Tensor b, *, float p=2.0) -> Tensor";
    let distances = Overload::define(schema)?;
    distances.register(Key::Meta, |call| {
        Ok(vec![empty_result(call.arg(0)?, call.arg(1)?, call.arg(2)?)?].into())
    })?;
    distances.register(Key::Cpu, |call| {
        let (a, b, p) = (call.arg(0)?, call.arg(1)?, call.arg(2)?);
        let empty = empty_result(a, b, p)?;
        Ok(vec![Tensor::from_slice(&all_pairs(a, b, p)?, empty.sizes())?].into())
    })?;
    Ok(distances)
    // end exercise
}

/// Returns `sum(|x - y|^p)^(1/p)` for each row `x` of `a` and `y` of `b`, in row-major order.
fn all_pairs(a: &Tensor, b: &Tensor, p: f64) -> Result<Vec<f32>> {
    let rows = |x: &Tensor| -> Result<Vec<Vec<f32>>> {
        (0..x.size(0)?)
            .map(|row| x.select(0, row)?.to_vec())
            .collect()
    };
    let distance = |x: &[f32], y: &[f32]| {
        let powers = x.iter().zip(y).map(|(x, y)| f64::from(x - y).abs().powf(p));
        powers.sum::<f64>().powf(p.recip()) as f32
    };
    let (a, b) = (rows(a)?, rows(b)?);
    Ok(a.iter()
        .flat_map(|x| b.iter().map(|y| distance(x, y)))
        .collect())
}

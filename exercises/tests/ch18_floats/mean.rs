//! A mean whose sum does not fit its dtype.

use super::*;

#[test]
fn survives_a_sum_that_is_out_of_range() {
    let case = case!("the float16 mean of 60000 and 20000")
        .advice("Their sum is no float16. Keep it wide until after the division.");
    let mean = case.ok(vector(&[60000, 20000], DType::F16, Cpu).mean());
    case.equal(
        (DType::F16, vec![40000.0]),
        (mean.dtype(), numbers(Ok(mean))),
    );
}

#[test]
fn keeps_small_elements() {
    let step = 1.0 / f64::from(1 << 24);
    let x = vector(&[2.0 * step, 4.0 * step].repeat(50), DType::F16, Cpu);
    case!("the float16 mean of 100 subnormal numbers")
        .advice("Divided by the count, each of them would be 0.")
        .equal(vec![3.0 * step], numbers(x.mean()));
}

#[test]
fn rounds_once_in_every_dtype() {
    for dtype in [DType::F16, DType::BF16, DType::F32, DType::F64] {
        // Sums of whole numbers are exact in float32, and not in 16 bits.
        let values: Vec<f64> = random_f64(1, 120)
            .iter()
            .map(|x| (x * 900.0).round())
            .collect();
        let values = numbers(Ok(vector(&values, dtype, Cpu)));
        let exact: Vec<f64> = values
            .chunks(3)
            .map(|x| x.iter().sum::<f64>() / 3.0)
            .collect();
        let case = case!("the means of the rows of a {dtype} tensor of sizes [40, 3]")
            .advice("Add, then divide, in the compute type. Round to the dtype at the end.");
        let x = vector(&values, dtype, Cpu).view([40, 3]).unwrap();
        let mean = case.ok(x.mean_dims_with([1], true, None));
        case.equal((dtype, &[40, 1][..]), (mean.dtype(), mean.sizes()));
        let tolerance = if dtype == DType::F64 { 1e-14 } else { 2e-7 };
        case.close(
            &numbers(Ok(vector(&exact, dtype, Cpu))),
            &numbers(Ok(mean)),
            tolerance,
        );
    }
}

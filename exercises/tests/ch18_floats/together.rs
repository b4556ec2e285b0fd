//! The conversions and the mean, on both devices.

use super::*;

#[test]
fn both_devices_give_a_half_precision_mean_the_same_bits() {
    if !cuda::ready() {
        return;
    }
    // Whole numbers add exactly in any order.
    let values: Vec<f64> = random_f64(2, 1031)
        .iter()
        .map(|x| 2e3 + (x * 64.0).round())
        .collect();
    for dtype in [DType::F16, DType::BF16] {
        let stored = numbers(Ok(vector(&values, dtype, Cpu)));
        let exact = stored.iter().sum::<f64>() / 1031.0;
        for device in [Cpu, Cuda(0)] {
            case!("the mean of 1031 {dtype} numbers near 2000 on {device}").equal(
                numbers(Ok(vector(&[exact], dtype, Cpu))),
                numbers(vector(&values, dtype, device).mean()),
            );
        }
    }
}

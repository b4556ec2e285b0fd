//! The library's product: cuBLAS through your call where it is present, or else your best rung.

use exercises::case;
use minitorch_kernels::cuda;

use crate::products::{ANY, product};
use crate::support::ready;

#[test]
fn multiplies_in_every_compute_type() {
    if !ready() {
        return;
    }
    for allowed in [false, true] {
        cuda::allow_cublas(allowed);
        for product in ANY[..7]
            .iter()
            .chain(&[product(0, 3, 2), product(66, 68, 12)])
        {
            let case = case!("{product}, with cuBLAS allowed: {allowed}");
            product.check::<f32>(&case, cuda::gemm);
            product.check::<f64>(&case, cuda::gemm);
            product.check::<i64>(&case, cuda::gemm);
        }
    }
}

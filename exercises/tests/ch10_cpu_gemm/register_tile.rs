use exercises::{case, random_f32};
use minitorch_kernels::cpu::matmul::{TILE_ROWS, View, tile};
use minitorch_kernels::cpu::simd::{Level, Simd, Vector};
use minitorch_kernels::with_simd;

use crate::{TOLERANCE, exact_product};

fn check<S: Simd, const VECTORS: usize>(simd: S, k: usize, gap: usize) {
    let lanes = Vector::<f32, S>::LANES;
    let (width, stride) = (VECTORS * lanes, VECTORS * lanes + gap);
    let (a, b) = (
        random_f32(1, TILE_ROWS * k),
        random_f32(2, (k * stride).saturating_sub(gap)),
    );
    let sums = tile::<f32, S, VECTORS>(simd, std::array::from_fn(|i| &a[i * k..][..k]), &b, stride);
    let got: Vec<f32> = sums
        .iter()
        .flatten()
        .flat_map(Vector::as_slice)
        .copied()
        .collect();
    let b = View {
        row_stride: stride,
        ..View::row_major(&b, k, width)
    };
    case!("k = {k}, {VECTORS} vectors of {lanes} lanes, b_stride {stride}")
        .advice("See \"A tile in registers\" in chapter 10.")
        .close(
            &exact_product(View::row_major(&a, TILE_ROWS, k), b),
            &got,
            TOLERANCE,
        );
}

#[test]
fn one_tile() {
    for (k, gap) in [(1, 0), (0, 0), (2, 0), (2, 3), (37, 5)] {
        for level in Level::available() {
            with_simd!(level, simd => check::<_, 1>(simd, k, gap));
            with_simd!(level, simd => check::<_, 2>(simd, k, gap));
            with_simd!(level, simd => check::<_, 4>(simd, k, gap));
        }
    }
}

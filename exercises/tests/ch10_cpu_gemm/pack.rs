use exercises::case;
use minitorch_kernels::cpu::matmul::{View, pack};
use minitorch_kernels::cpu::simd::Level;

use crate::element;

const STALE: f32 = -1.0;

#[test]
fn worked_example() {
    let data = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
    let mut packed = [STALE; 9];
    pack(
        Level::current(),
        View::row_major(&data, 2, 3),
        2,
        &mut packed,
    );
    case!("[[1, 2, 3], [4, 5, 6]] in panels of 2, into a buffer of {STALE}")
        .advice("See \"Packing\" in chapter 10. The buffer holds what the last block left.")
        .equal([1.0, 2.0, 4.0, 5.0, 3.0, 0.0, 6.0, 0.0, STALE], packed);
}

#[test]
fn any_strides_give_the_same_panels() {
    let data: Vec<f32> = (1..9000_i16).map(f32::from).collect();
    for [rows, columns, width] in [
        [1, 1, 2],
        [3, 4, 2],
        [5, 3, 8],
        [35, 70, 16],
        [17, 65, 64_usize],
    ] {
        for [row_stride, column_stride] in [[columns + 3, 1], [1, rows], [2, 2 * rows], [0, 1]] {
            let block = View {
                data: &data[..],
                rows,
                columns,
                row_stride,
                column_stride,
            };
            let mut expected = vec![0.0; rows * columns.next_multiple_of(width)];
            for (i, j) in (0..rows).flat_map(|i| (0..columns).map(move |j| (i, j))) {
                expected[(j / width * rows + i) * width + j % width] = element(block, i, j).into();
            }
            expected.extend([f64::from(STALE); 3]);
            for level in Level::available() {
                let mut packed = vec![STALE; expected.len()];
                pack(level, block, width, &mut packed);
                case!("[{rows}, {columns}] with strides [{row_stride}, {column_stride}], width {width}")
                    .advice("`View::block` and `View::copy_to` take care of the strides.")
                    .close(&expected, &packed, 0.0);
            }
        }
    }
}

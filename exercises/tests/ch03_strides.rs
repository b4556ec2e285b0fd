//! Chapter 3: sizes, strides and an offset.

#[path = "support/dtypes.rs"]
mod dtypes;
#[path = "support/layouts.rs"]
mod layouts;

use exercises::{case, recorded, small_shapes};
use layouts::{positions, small_layouts};
use minitorch::layout::*;
use minitorch::{DType, Scalar, Tensor};

fn layouts() -> Vec<Layout> {
    small_layouts(&[2, 3, 1, 0], &[1, 2, 3, 6, 0])
}

fn is_one_run(positions: &[usize]) -> bool {
    positions.windows(2).all(|pair| pair[1] == pair[0] + 1)
}

/// Points at whichever edge case a layout has.
fn edge_case(layout: &Layout) -> &'static str {
    if layout.numel() == 0 {
        "This layout has no elements."
    } else if layout.sizes().contains(&1) {
        "Is the stride of a dimension of size 1 ever used?"
    } else {
        "Write out the positions that it visits."
    }
}

/// Returns a square of 2^60 elements. Code that walks it never ends, so this first says why.
fn too_large_to_walk(strides: [usize; 2]) -> Layout {
    println!("This layout has 2^60 elements. Decide from its sizes and strides, without walking.");
    Layout::new(&[1 << 30; 2], &strides, 0).unwrap()
}

/// Lists the indices below `sizes` in row-major order, by counting.
fn indices(sizes: &[usize]) -> Vec<Vec<usize>> {
    let digit = |n: usize, dim: usize| n / sizes[dim + 1..].iter().product::<usize>() % sizes[dim];
    let index = |n| (0..sizes.len()).map(|dim| digit(n, dim)).collect();
    (0..sizes.iter().product()).map(index).collect()
}

mod row_major {
    use super::*;

    #[test]
    fn agrees_with_pytorch() {
        for pytorch in recorded!("ch03").at("row_major").items() {
            let sizes = pytorch.at(0).sizes();
            case!("sizes {sizes:?}")
                .advice(if sizes.is_empty() {
                    "A 0-d tensor has no strides. Does `sizes.len() - 1` fit in a `usize`?"
                } else if sizes.contains(&0) {
                    "What should a size of 0 contribute? See \"Empty tensors\" in chapter 3."
                } else {
                    "One step along a dimension skips everything in the dimensions after it."
                })
                .equal(pytorch.at(1).sizes(), row_major_strides(&sizes).to_vec());
        }
    }
}

mod position {
    use super::*;

    #[test]
    fn follows_the_strides_from_the_offset() {
        for layout in small_layouts(&[2, 3], &[1, 7, 0]) {
            for (index, expected) in indices(layout.sizes()).iter().zip(positions(&layout)) {
                let case = case!("index {index:?} of {layout:?}")
                    .advice("Start at the offset. Each step along a dimension adds its stride.");
                case.equal(expected, case.ok(layout.position(index)));
            }
        }
    }
}

mod advance {
    use super::*;

    #[test]
    fn counts_through_every_index_and_back_to_zero() {
        for sizes in small_shapes(4, &[2, 3, 1]) {
            let all = indices(&sizes);
            for (before, expected) in all.iter().zip(all.iter().cycle().skip(1)) {
                let case = case!("index {before:?} with sizes {sizes:?}")
                    .advice("The last digit, if any, turns. Another turns only on a carry.");
                let mut index = before.clone();
                advance(&mut index, &sizes);
                case.equal(expected, &index);
            }
        }
    }
}

mod contiguous {
    use super::*;

    #[test]
    fn means_that_positions_follow_one_another() {
        for layout in layouts() {
            let expected = is_one_run(&positions(&layout));
            case!("{layout:?}")
                .advice(edge_case(&layout))
                .equal(expected, layout.is_contiguous());
        }
    }

    #[test]
    fn takes_no_walk() {
        let layout = too_large_to_walk([1 << 30, 1]);
        case!("{layout:?}").equal(true, layout.is_contiguous());
    }
}

mod channels_last {
    use super::*;

    #[test]
    fn agrees_with_pytorch() {
        for pytorch in recorded!("ch03").at("channels_last").items() {
            let sizes: [usize; 4] = pytorch.at(0).sizes().try_into().unwrap();
            case!("sizes {sizes:?}")
                .advice("C moves fastest, then W, H and N. Return them in the order N, C, H, W.")
                .equal(pytorch.at(1).sizes(), channels_last_strides(sizes).to_vec());
        }
    }
}

mod dense {
    use super::*;

    #[test]
    fn means_that_sorted_positions_follow_one_another() {
        for layout in layouts() {
            let mut sorted = positions(&layout);
            sorted.sort();
            case!("{layout:?}")
                .advice(edge_case(&layout))
                .equal(is_one_run(&sorted), layout.is_dense());
        }
    }

    #[test]
    fn takes_no_walk() {
        let layout = too_large_to_walk([1, 1 << 30]);
        case!("{layout:?}").equal(true, layout.is_dense());
    }
}

mod together {
    use super::*;

    fn tensor(values: &[Scalar], dtype: DType, sizes: &[usize]) -> Tensor {
        Tensor::from_buffer(
            minitorch::dtype::encode(values, dtype).unwrap(),
            dtype,
            sizes,
        )
        .unwrap()
    }

    #[test]
    fn a_tensor_reads_through_its_layout() {
        let base = Tensor::from_slice(&(0..60).collect::<Vec<i32>>(), &[60]).unwrap();
        for layout in small_layouts(&[2, 3, 0], &[1, 3, 0]) {
            let case = case!("the numbers 0..60 seen through {layout:?}");
            let expected: Vec<i32> = positions(&layout).iter().map(|&at| at as i32).collect();
            case.equal(
                expected,
                case.ok(case.ok(base.with_layout(layout)).to_vec()),
            );
        }
    }

    #[test]
    fn strides_that_leave_the_storage_are_refused() {
        let base = Tensor::from_slice(&[0.0_f32; 6], &[2, 3]).unwrap();
        let too_far = Layout::new(&[2, 3], &[4, 1], 0).unwrap();
        case!("{too_far:?} over 6 elements").refused(base.with_layout(too_far), &["[4, 1]", "6"]);
    }

    #[test]
    fn tensors_print_as_in_pytorch() {
        for pytorch in recorded!("ch03").at("printed").items() {
            let dtype = dtypes::dtype_named(&pytorch.at("dtype"));
            let values: Vec<_> = pytorch
                .at("values")
                .numbers()
                .into_iter()
                .map(Scalar::Float)
                .collect();
            let printed = tensor(&values, dtype, &pytorch.at("sizes").sizes()).to_string();
            case!("{values:?}").equal(pytorch.at("text").text(), &printed);
        }
        let values: Vec<_> = (0..1400).map(Scalar::Int).collect();
        for pytorch in recorded!("ch03").at("summaries").items() {
            let sizes = pytorch.at("sizes").sizes();
            let printed = tensor(&values, DType::I64, &sizes).to_string();
            case!("0..1400 as {sizes:?}").equal(pytorch.at("text").text(), &printed);
        }
    }
}

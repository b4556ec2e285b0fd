//! Chapter 7: planning an elementwise call.

#[path = "support/dtypes.rs"]
mod dtypes;
#[path = "support/layouts.rs"]
mod layouts;

use exercises::{Recorded, case, recorded};
use layouts::{positions, small_layouts};
use minitorch::iterator::*;
use minitorch::layout::Layout;
use minitorch::{DType, Device, Result, Tensor};

fn meta(sizes: &[usize], dtype: DType) -> Tensor {
    Tensor::empty_with(sizes, dtype, Device::Meta, None).unwrap()
}

fn layout(sizes: &[usize], strides: &[usize]) -> Layout {
    Layout::new(sizes, strides, 0).unwrap()
}

fn loops(sizes: &[usize], strides: &[&[usize]]) -> Loops {
    Loops {
        sizes: sizes.into(),
        strides: strides.iter().map(|&strides| strides.into()).collect(),
    }
}

/// The layouts of `a`, `b` and `a + b` in PyTorch.
fn pytorch_sums() -> impl Iterator<Item = [Layout; 3]> {
    let read = |tensor: Recorded| layout(&tensor.at(0).sizes(), &tensor.at(1).sizes());
    let sums = recorded!("ch07").at("output_strides").items();
    sums.into_iter()
        .map(move |sum| [0, 1, 2].map(|n| read(sum.at(n))))
}

mod result_type {
    use super::*;

    fn operand(pytorch: &Recorded) -> (String, Tensor) {
        let (tier, dtype) = (pytorch.at(0), dtypes::dtype_named(&pytorch.at(1)));
        let tensor = match tier.text() {
            "tensor" => meta(&[2], dtype),
            "0-d" => meta(&[], dtype),
            _ => Tensor::wrapped_number(minitorch::dtype::round_to(1.into(), dtype)).unwrap(),
        };
        (format!("{dtype} {}", tier.text()), tensor)
    }

    #[test]
    fn agrees_with_pytorch() {
        for pytorch in recorded!("ch07").at("result_types").items() {
            let [a, b] = [0, 1].map(|n| operand(&pytorch.at(n)));
            for ((first, a), (second, b)) in [(&a, &b), (&b, &a)] {
                case!("a {first} and a {second}")
                    .advice("Which tier is each in? A wrapped number has no dimensions either.")
                    .equal(
                        Some(dtypes::dtype_named(&pytorch.at(2))),
                        result_type(&[a, b]),
                    );
            }
        }
    }

    #[test]
    fn takes_any_number_of_operands() {
        case!("no tensors").equal(None, result_type(&[]));
        let half = Tensor::wrapped_number(0.5).unwrap();
        case!("an int32 tensor, a 0-d float16 and the number 0.5")
            .advice("Settle the two lower tiers first.")
            .equal(
                Some(DType::F16),
                result_type(&[&meta(&[2], DType::I32), &half, &meta(&[], DType::F16)]),
            );
    }
}

mod device {
    use super::*;

    #[test]
    fn lets_only_a_0d_cpu_tensor_differ() -> Result<()> {
        let cpu = ("a CPU vector", &Tensor::empty([1])?);
        let number = ("a 0-d CPU tensor", &Tensor::empty(())?);
        let meta_vector = ("a meta vector", &meta(&[1], DType::F32));
        let meta_point = ("a 0-d meta tensor", &meta(&[], DType::F32));
        for (operands, expected) in [
            (&[cpu, cpu][..], Some(Device::Cpu)),
            (&[number, number], Some(Device::Cpu)),
            (&[meta_vector, number], Some(Device::Meta)),
            (&[number, meta_point], Some(Device::Meta)),
            (&[cpu, meta_vector], None),
            (&[meta_point, cpu], None),
            (&[number, cpu, cpu, meta_vector], None),
        ] {
            let (names, tensors): (Vec<_>, Vec<_>) = operands.iter().copied().unzip();
            let case = case!("{}", names.join(", "));
            match expected {
                Some(device) => case.equal(device, case.ok(common_device(&tensors))),
                None => drop(case.refused(common_device(&tensors), &["cpu", "meta"])),
            }
        }
        Ok(())
    }
}

mod broadcast {
    use super::*;

    #[test]
    fn gives_every_operand_a_stride_for_every_loop() {
        let (matrix, row) = (layout(&[2, 3], &[3, 1]), layout(&[3], &[5]));
        let (column, flat) = (layout(&[2, 1], &[7, 1]), layout(&[1, 3], &[9, 2]));
        for (operands, expected) in [
            (&[&matrix][..], loops(&[2, 3], &[&[3, 1]])),
            (&[&matrix, &row], loops(&[2, 3], &[&[3, 1], &[0, 5]])),
            (&[&row, &column], loops(&[2, 3], &[&[0, 5], &[7, 0]])),
            (
                &[&layout(&[], &[]), &flat, &column],
                loops(&[2, 3], &[&[0, 0], &[0, 2], &[7, 0]]),
            ),
            (&[&flat, &row], loops(&[1, 3], &[&[9, 2], &[0, 5]])),
            (
                &[&column, &layout(&[0], &[1])],
                loops(&[2, 0], &[&[7, 0], &[0, 1]]),
            ),
        ] {
            let case = case!("{operands:?}")
                .advice("Find the common sizes first. A dimension that is stretched has stride 0.");
            case.equal(expected, case.ok(Loops::broadcast(operands)));
        }
        case!("sizes [2, 3] and [2]")
            .refused(Loops::broadcast(&[&matrix, &layout(&[2], &[1])]), &["[2]"]);
    }
}

mod reorder {
    use super::*;

    #[test]
    fn follows_the_first_operand_that_has_an_opinion() {
        for (given, expected) in [
            (loops(&[], &[&[]]), &[][..]),
            (loops(&[2, 3], &[&[3, 1]]), &[1, 0]),
            (loops(&[2, 3], &[&[1, 2]]), &[0, 1]),
            (loops(&[2, 3], &[&[1, 2], &[3, 1]]), &[0, 1]),
            (loops(&[2, 3], &[&[0, 1], &[1, 0]]), &[1, 0]),
            (loops(&[1, 3], &[&[1, 1]]), &[0, 1]),
            (loops(&[2, 3, 4], &[&[1, 2, 6]]), &[0, 1, 2]),
            (loops(&[2, 3, 4], &[&[1, 0, 2]]), &[0, 1, 2]),
            (loops(&[2, 3, 4], &[&[3, 1, 0], &[1, 0, 2]]), &[2, 1, 0]),
        ] {
            case!("{given:?}")
                .advice("Go on past a pair with no answer, but stop at one that is in order. After a swap, the moving entry is in its new place.")
                .equal(expected, &given.fastest_first());
        }
    }
}

mod output_strides {
    use super::*;

    #[test]
    fn lie_in_the_given_order() {
        let block = loops(&[2, 3, 4], &[]);
        for (order, expected) in [
            ([2, 1, 0], [12, 4, 1]),
            ([0, 1, 2], [1, 2, 6]),
            ([1, 2, 0], [12, 1, 3]),
        ] {
            case!("sizes [2, 3, 4] in the order {order:?}")
                .advice("`order[0]` is the dimension whose stride is 1.")
                .equal(&expected[..], &block.dense_strides(&order));
        }
        case!("sizes [0, 3] in the order [0, 1]")
            .equal(&[1, 0][..], &loops(&[0, 3], &[]).dense_strides(&[0, 1]));
    }
}

mod coalesce {
    use super::*;

    fn visits(loops: &Loops) -> Vec<Vec<usize>> {
        let outermost_first = |values: &[usize]| values.iter().rev().copied().collect::<Vec<_>>();
        let sizes = outermost_first(&loops.sizes);
        let walk = |strides: &[usize]| {
            Layout::new(&sizes, &outermost_first(strides), 0).map(|l| positions(&l))
        };
        loops
            .strides
            .iter()
            .map(|strides| walk(strides).unwrap_or_default())
            .collect()
    }

    #[test]
    fn leaves_as_few_loops_as_it_can() {
        for (given, expected) in [
            (loops(&[3, 2], &[&[1, 3]]), loops(&[6], &[&[1]])),
            (loops(&[1, 1], &[&[5, 9]]), loops(&[], &[&[]])),
            (loops(&[1, 3, 1, 2], &[&[9, 2, 9, 6]]), loops(&[6], &[&[2]])),
            (
                loops(&[4, 3, 2], &[&[1, 4, 12], &[0, 0, 0]]),
                loops(&[24], &[&[1], &[0]]),
            ),
            (
                loops(&[4, 3, 2], &[&[1, 4, 12], &[1, 0, 0]]),
                loops(&[4, 6], &[&[1, 4], &[1, 0]]),
            ),
            (
                loops(&[4, 3, 2], &[&[1, 4, 12], &[1, 4, 0]]),
                loops(&[12, 2], &[&[1, 12], &[1, 0]]),
            ),
        ] {
            case!("{given:?}")
                .advice("Drop each loop of size 1. Compare with all that the loop inside covers by now, \
                     for every operand.")
                .equal(expected, given.coalesced());
        }
    }

    #[test]
    fn never_changes_what_is_visited() {
        for operand in small_layouts(&[2, 3, 1], &[1, 2, 3, 6, 0]) {
            let given = loops(
                operand.sizes(),
                &[&[1, 2, 6][..operand.dim()], operand.strides()],
            );
            case!("the positions visited by {given:?}")
                .equal(visits(&given), visits(&given.coalesced()));
        }
    }
}

mod overlap {
    use super::*;

    #[test]
    fn refuses_only_what_would_go_wrong() -> Result<()> {
        let (x, y) = (Tensor::empty([6])?, Tensor::empty([6])?);
        let (head, tail) = (x.narrow(0, 0, 3)?, x.narrow(0, 3, 3)?);
        let shifted = x.narrow(0, 1, 3)?;
        let (evens, odds) = (x.slice_with(0, 0, None, 2)?, x.slice_with(0, 1, None, 2)?);
        for (what, out, input, allowed) in [
            ("x = f(x)", &x, &x, true),
            ("x[:3] = f(x[3:])", &head, &tail, true),
            ("x[1:4] = f(y[:3])", &shifted, &y.narrow(0, 0, 3)?, true),
            ("x[::2] = f(x[1::2])", &evens, &odds, true),
            (
                "y = f(an expanded x)",
                &y,
                &x.narrow(0, 0, 1)?.expand([6])?,
                true,
            ),
            ("x[1:4] = f(x[:3])", &shifted, &head, false),
            ("an expanded x = f(y)", &x.expand([2, 6])?, &y, false),
        ] {
            let case = case!("{what}").advice(if allowed {
                "Layouts overlap only within one storage. There, refuse `Partial` alone."
            } else {
                "Check the output against itself and every input, and say \"overlap\" in lower case."
            });
            let verdict = check_overlap(out, &[&y.narrow(0, 0, 0)?, input]);
            if allowed {
                case.ok(verdict)
            } else {
                drop(case.refused(verdict, &["overlap"]))
            }
        }
        Ok(())
    }
}

mod together {
    use super::*;

    #[test]
    fn a_sum_on_meta_has_pytorch_s_sizes_and_strides() -> Result<()> {
        for [a, b, expected] in pytorch_sums() {
            let case = case!("{a:?} + {b:?}");
            let [a, b] = [a, b].map(|layout| Tensor::allocate(layout, DType::F32, Device::Meta));
            case.equal(&expected, case.ok(a?.add(b?)).layout());
        }
        Ok(())
    }

    #[test]
    fn a_channels_last_image_plus_a_bias_takes_two_loops() -> Result<()> {
        let image = meta(&[8, 5, 7, 3], DType::F32).permute([0, 3, 1, 2])?;
        let inputs = [&image, &meta(&[3, 1, 1], DType::F32)];
        let iter = TensorIterator::new(&inputs, None, Promotion::Common)?;
        case!("[8, 3, 5, 7] + [3, 1, 1]")
            .equal(loops(&[3, 280], &[&[1, 3], &[1, 3], &[1, 0]]), iter.loops);
        Ok(())
    }

    #[test]
    fn in_place_forms_check_their_output() {
        let (integers, row) = (meta(&[2, 3], DType::I32), meta(&[3], DType::I32));
        case!("int32 *= 0.5").refused(integers.mul_(0.5), &["mul_: ", "float32", "int32"]);
        case!("[3] += [2, 3]").refused(row.add_(&integers), &["add_: ", "[2, 3]", "[3]"]);
    }
}

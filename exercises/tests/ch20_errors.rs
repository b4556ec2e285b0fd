//! Chapter 20: checks and their messages. Any wording passes that shows the values at fault.

use exercises::{Case, case};
use minitorch::ErrorKind::{Index, Runtime, Value};
use minitorch::{DType, Device, ErrorKind, Result, Tensor, fake_mode};

fn meta(sizes: &[usize]) -> Tensor {
    Tensor::empty_with(sizes, None, Device::Meta, None).unwrap()
}

/// Returns the runs of digits in a text, so that `[3, 47]` and `3x47` are the same.
fn numbers_in(text: &str) -> Vec<usize> {
    text.split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .collect()
}

/// Requires an error of a kind, whose message shows each list of numbers and has a second line.
#[track_caller]
fn explained(case: &Case, result: Result<Tensor>, kind: ErrorKind, shown: &[&[usize]]) -> String {
    let error = case.refused(result, &[]);
    let (message, got) = (
        error.to_string(),
        format!("a {:?} error: {error}", error.kind()),
    );
    case.require(error.kind() == kind, format!("a {kind:?} error"), &got);
    let numbers = numbers_in(&message);
    for wanted in shown.iter().filter(|wanted| !wanted.is_empty()) {
        let is_shown = numbers.windows(wanted.len()).any(|run| run == *wanted);
        case.require(is_shown, format!("a message that shows {wanted:?}"), &got);
    }
    let goes_on = message.lines().skip(1).any(|line| !line.trim().is_empty());
    case.require(
        goes_on,
        "a second line: what was expected, or what to do",
        &got,
    );
    message
}

mod message {
    use super::*;

    #[test]
    fn shows_both_shapes_and_a_way_out() {
        for (a, b) in [([3, 4], [5, 2]), ([17, 23], [17, 23]), ([6, 0], [1, 9])] {
            let case =
                case!("mm of {a:?} and {b:?}").advice("See \"Four questions\" in chapter 20.");
            explained(&case, meta(&a).mm(&meta(&b)), Runtime, &[&a, &b]);
        }
        let (a, b) = ([7, 3, 4], [7, 5, 2]);
        let case = case!("bmm of {a:?} and {b:?}").advice("Show all the sizes, not just two.");
        explained(&case, meta(&a).bmm(&meta(&b)), Runtime, &[&a, &b]);
    }

    #[test]
    fn a_right_product_still_passes() {
        let case = case!("mm of [3, 4] and [4, 2]");
        case.equal(
            &[3, 2][..],
            case.ok(meta(&[3, 4]).mm(&meta(&[4, 2]))).sizes(),
        );
    }
}

mod early {
    use super::*;

    #[test]
    fn shows_the_sizes_that_the_caller_passed() {
        let pairs: [(&[usize], &[usize]); 7] = [
            (&[7, 3, 4], &[5, 2]),
            (&[4], &[7, 5, 2]),
            (&[7, 3, 4], &[5]),
            (&[7, 3, 4], &[6, 4, 2]),
            (&[9, 7, 3, 4], &[6, 4, 2]),
            (&[], &[13, 11]),
            (&[13, 11], &[]),
        ];
        for (a, b) in pairs {
            let case = case!("matmul of {a:?} and {b:?}").advice(
                "An error from further down knows only of reshaped tensors, or of the batches.",
            );
            explained(&case, meta(a).matmul(&meta(b)), Runtime, &[a, b]);
        }
    }

    #[test]
    fn refuses_nothing_that_works() {
        let products: [[&[usize]; 3]; 6] = [
            [&[4], &[4], &[]],
            [&[4], &[7, 4, 2], &[7, 2]],
            [&[7, 3, 4], &[4], &[7, 3]],
            [&[7, 3, 4], &[4, 2], &[7, 3, 2]],
            [&[9, 1, 3, 4], &[6, 4, 2], &[9, 6, 3, 2]],
            [&[0, 3, 4], &[1, 4, 2], &[0, 3, 2]],
        ];
        for [a, b, result] in products {
            let case = case!("matmul of {a:?} and {b:?}")
                .advice("Batches need not be equal, only broadcast. A vector's batch is empty.");
            case.equal(result, case.ok(meta(a).matmul(&meta(b))).sizes());
        }
    }
}

mod alike {
    use super::*;

    fn fake(sizes: &[usize], dtype: DType, device: Device) -> Tensor {
        fake_mode(|| Tensor::empty_with(sizes, dtype, device, None)).unwrap()
    }

    #[test]
    fn dtypes_must_be_equal() {
        use DType::*;
        for (left, right, bits) in [
            (I16, F64, [16, 64]),
            (F64, F32, [64, 32]),
            (F32, I32, [32, 32]),
        ] {
            let (a, b) = (
                fake(&[2, 2], left, Device::Cpu),
                fake(&[2, 2], right, Device::Cpu),
            );
            let case = case!("mm of {left} and {right}").advice("Show both dtypes.");
            explained(&case, a.mm(&b), Runtime, &[&bits[..1], &bits[1..]]);
        }
    }

    #[test]
    fn two_gpus_are_two_devices() {
        for dtype in [DType::F32, DType::F64] {
            let a = fake(&[2, 2], DType::F32, Device::Cuda(41));
            let b = fake(&[2, 2], dtype, Device::Cuda(57));
            let case = case!("mm of {a} and {b}").advice("Check the devices first, and show both.");
            explained(&case, a.mm(&b), Runtime, &[&[41], &[57]]);
            case!("mm of {b} and itself").ok(b.mm(&b));
        }
    }

    #[test]
    fn a_number_on_the_cpu_is_no_exception() {
        let a = fake(&[2, 2], DType::F32, Device::Cuda(41));
        let bias = fake(&[], DType::F32, Device::Cpu);
        explained(
            &case!("addmm of {bias} and {a}"),
            bias.addmm(&a, &a),
            Runtime,
            &[&[41]],
        );
    }
}

mod dims {
    use super::*;

    #[test]
    fn a_repeat_is_found_under_either_name() {
        for dims in [&[2_i64, -1][..], &[2, 2], &[-3, 1, 0], &[-2, 0, -2]] {
            let case = case!("a sum over the dimensions {dims:?} of [5, 6, 7]")
                .advice("Compare wrapped dimensions, but show the list as it was written.");
            let written: Vec<_> = dims.iter().map(|dim| dim.unsigned_abs() as usize).collect();
            explained(&case, meta(&[5, 6, 7]).sum_dims(dims), Runtime, &[&written]);
        }
        let case = case!("a sum over the dimensions [0, -1] of a 0-d tensor");
        explained(&case, meta(&[]).sum_dims([0, -1]), Runtime, &[&[0, 1]]);
    }

    #[test]
    fn out_of_range_is_an_index_error() {
        for dims in [[0, 47], [-47, 1], [47, 47]] {
            let case = case!("a sum over the dimensions {dims:?} of [5, 6, 7]")
                .advice("Pass on the error of `wrap_dim`.");
            explained(&case, meta(&[5, 6, 7]).sum_dims(dims), Index, &[&[47]]);
        }
    }

    #[test]
    fn different_dimensions_pass() {
        let case = case!("a sum over the dimensions [-1, 1] of [5, 6, 7]");
        case.equal(
            &[5][..],
            case.ok(meta(&[5, 6, 7]).sum_dims([-1, 1])).sizes(),
        );
    }
}

mod numbers {
    use super::*;

    fn draw(low: f64, high: f64, device: Device) -> Result<Tensor> {
        Tensor::empty_with([3], DType::F64, device, None)?.uniform_with_(low, high)
    }

    #[test]
    fn refuses_what_is_no_range() {
        let (nan, infinity) = (f64::NAN, f64::INFINITY);
        for (low, high, shown) in [
            (47.0, 13.0, ["47", "13"]),
            (nan, 13.0, ["nan", "13"]),
            (47.0, nan, ["47", "nan"]),
            (47.0, infinity, ["47", "inf"]),
            (-infinity, 13.0, ["inf", "13"]),
            (infinity, infinity, ["inf", "inf"]),
            (-1e308, 1e308, ["-1", "1"]),
        ] {
            let case = case!("uniform_ from {low:?} to {high:?}, on Meta")
                .advice("Every comparison with NaN is false, and a difference can overflow.");
            let message = explained(&case, draw(low, high, Device::Meta), Runtime, &[]);
            let shows_both = shown
                .iter()
                .all(|bound| message.to_lowercase().contains(bound));
            let case = case.advice("Write each bound with `{:?}`, which keeps 1e308 short.");
            case.require(shows_both, "a message that shows both bounds", message);
        }
    }

    #[test]
    fn accepts_any_true_range() {
        for (low, high) in [(0.0, 1.0), (2.5, 2.5), (-7.0, -3.0), (-1e300, 1e300)] {
            let case = case!("uniform_ from {low:?} to {high:?}");
            let drawn = case.ok(case.ok(draw(low, high, Device::Cpu)).to_vec::<f64>());
            let within = drawn.iter().all(|x| (low..=high).contains(x));
            case.require(within, "numbers in that range", format!("{drawn:?}"));
        }
    }
}

mod compatible {
    use super::*;

    fn cat(sizes: &[&[usize]], dim: i64) -> Result<Tensor> {
        Tensor::cat_with(&Vec::from_iter(sizes.iter().map(|sizes| meta(sizes))), dim)
    }

    #[test]
    fn what_worked_still_works() {
        type Sizes = &'static [usize];
        let joins: [(&[Sizes], i64, Sizes); 5] = [
            (&[&[2, 3], &[2, 4]], -1, &[2, 7]),
            (&[&[2, 3], &[0]], 0, &[2, 3]),
            (&[&[0], &[2, 3], &[2, 4]], 1, &[2, 7]),
            (&[&[0], &[0]], 5, &[0]),
            (&[&[0, 3], &[2, 3]], 0, &[2, 3]),
        ];
        for (sizes, dim, expected) in joins {
            let case = case!("cat of {sizes:?} along dimension {dim}")
                .advice("A tensor of sizes [0] is passed over, even if it comes first.");
            case.equal(expected, case.ok(cat(sizes, dim)).sizes());
        }
    }

    #[test]
    fn each_failure_keeps_its_kind_and_its_values() {
        type Lists = &'static [&'static [usize]];
        let failures: [(Lists, i64, ErrorKind, Lists); 10] = [
            (&[], 0, Value, &[]),
            (&[&[5], &[5], &[]], 0, Runtime, &[&[2]]),
            (&[&[5, 7]], 47, Index, &[&[47]]),
            (&[&[5, 7], &[5, 8]], 0, Runtime, &[&[1], &[5, 7], &[5, 8]]),
            (&[&[5, 7], &[5]], 1, Runtime, &[&[5, 7]]),
            (&[&[5, 7], &[5, 7, 9]], 0, Runtime, &[&[5, 7, 9]]),
            (&[&[5, 7], &[0, 8]], 0, Runtime, &[&[0, 8]]),
            (&[&[0, 7], &[0, 7], &[0, 8]], 0, Runtime, &[&[2], &[0, 8]]),
            (&[&[0, 7], &[5, 8]], 0, Runtime, &[&[1], &[0, 7], &[5, 8]]),
            (
                &[&[0], &[5, 7], &[0], &[5, 8]],
                0,
                Runtime,
                &[&[3], &[5, 7], &[5, 8]],
            ),
        ];
        for (sizes, dim, kind, shown) in failures {
            let case = case!("cat of {sizes:?} along dimension {dim}").advice(
                "Callers catch errors by kind. Only sizes [0] are passed over, and they still have a place.",
            );
            explained(&case, cat(sizes, dim), kind, shown);
        }
    }
}

mod together {
    use super::*;

    #[test]
    fn every_device_gives_the_same_error() -> Result<()> {
        type Mistake = fn(&Tensor) -> Result<Tensor>;
        let mistakes: [(&str, Mistake); 4] = [
            ("matmul", |x| x.matmul(x)),
            ("sum", |x| x.sum_dims([0, -3])),
            ("uniform_", |x| x.uniform_with_(1.0, 0.0)),
            ("cat", |x| Tensor::cat(&[x.clone(), x.transpose(1, 2)?])),
        ];
        let real = Tensor::ones([2, 3, 4])?;
        let others = [
            meta(&[2, 3, 4]),
            fake_mode(|| real.to_device(Device::Cuda(0)))?,
        ];
        for (name, mistake) in mistakes {
            let expected =
                case!("{name} on the CPU").refused(mistake(&real), &[&format!("{name}: ")]);
            for x in &others {
                let case = case!("{name} of {x}");
                case.equal(&expected, &case.refused(mistake(x), &[]));
            }
        }
        Ok(())
    }
}

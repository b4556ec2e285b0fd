//! Chapter 18: the limits of floats, rounding to 16 bits, and sums that keep their precision.

#[path = "support/cuda.rs"]
mod cuda;
#[path = "support/dtypes.rs"]
mod dtypes;
#[path = "support/numbers.rs"]
mod numbers;

use exercises::{Case, case, random_f64, recorded};
use minitorch::Device::{Cpu, Cuda};
use minitorch::dtype::{Complex64, bf16, f16};
use minitorch::{DType, Scalar, Tensor};
use numbers::{numbers, vector};

/// Returns whether two floats are the same. The two zeros differ, and all NaNs are alike.
fn same(a: f32, b: f32) -> bool {
    a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan()
}

fn show(x: f32) -> String {
    format!("{:?} (as an f32, {:#010x})", f64::from(x), x.to_bits())
}

#[track_caller]
fn require_same(case: Case, expected: f32, got: f32) {
    case.require(same(expected, got), show(expected), show(got));
}

/// Returns every pattern of the bits above the `dropped` lowest, `step` apart, with those bits at
/// and around 0, a half and a whole.
fn boundaries(dropped: u32, step: usize) -> impl Iterator<Item = f32> {
    let half = 1 << (dropped - 1);
    let tails = [0, 1, half - 1, half, half + 1, 2 * half - 1];
    let heads = (0..1_u32 << (32 - dropped)).step_by(step);
    heads.flat_map(move |head| tails.map(|tail| f32::from_bits(head << dropped | tail)))
}

/// Inputs that tell the ways of getting `bfloat16` wrong apart, each with its advice.
const BFLOAT16_EDGES: [(u32, &str); 8] = [
    (
        0x3f80_c000,
        "This is three quarters of the way to the next bfloat16.",
    ),
    (
        0xbf80_c000,
        "The sign is a bit of its own: a negative number rounds as its size does.",
    ),
    (
        0x3f81_8000,
        "This is a tie. Which neighbour ends in a 0 bit?",
    ),
    (
        0x3f80_8000,
        "This is a tie. Which neighbour ends in a 0 bit?",
    ),
    (
        0x3f80_8001,
        "This is just above a tie: every dropped bit counts.",
    ),
    (
        0x7f7f_ffff,
        "Rounding up from the largest finite number leads to infinity.",
    ),
    (
        0x7f80_0001,
        "This NaN has its only fraction bit among those that are dropped.",
    ),
    (0xffff_ffff, "This is a NaN. Where would a carry go?"),
];

mod finfo {
    use super::*;

    #[test]
    fn gives_the_limits_that_pytorch_does() {
        for row in recorded!("ch18").at("finfo").items() {
            let dtype = dtypes::dtype_named(&row.at("dtype"));
            let info = minitorch::dtype::finfo(dtype).unwrap();
            for (field, got, advice) in [
                (
                    "eps",
                    info.eps,
                    "What is the last fraction bit of 1.0 worth?",
                ),
                (
                    "smallest_normal",
                    info.smallest_normal,
                    "An exponent field of 0 is reserved.",
                ),
                (
                    "max",
                    info.max,
                    "A field of all ones is reserved, and a significand is below 2.",
                ),
                (
                    "min",
                    info.min,
                    "This is the most negative number, not the smallest in size.",
                ),
            ] {
                let advice = if got.is_infinite() {
                    "A step overflowed: 2 to the power 1024 is already too large for an `f64`."
                } else {
                    advice
                };
                case!("{field} of {dtype}")
                    .advice(advice)
                    .equal(row.at(field).number(), got);
            }
        }
    }
}

mod round_bf16 {
    use super::*;

    #[test]
    fn rounds_to_nearest_with_ties_to_even() {
        let ours = |x: f32| Scalar::from(x).to::<bf16>().to_f32();
        for (bits, advice) in BFLOAT16_EDGES {
            let x = f32::from_bits(bits);
            require_same(
                case!("{}", show(x)).advice(advice),
                bf16::from_f32(x).to_f32(),
                ours(x),
            );
        }
        for x in boundaries(16, 1).filter(|&x| !same(bf16::from_f32(x).to_f32(), ours(x))) {
            require_same(case!("{}", show(x)), bf16::from_f32(x).to_f32(), ours(x));
        }
    }
}

mod cuda_bf16 {
    use super::*;

    #[test]
    fn rounds_as_the_cpu_should() {
        if !cuda::ready() {
            return;
        }
        let edges = BFLOAT16_EDGES.map(|(bits, _)| f32::from_bits(bits));
        let inputs: Vec<f32> = edges.into_iter().chain(boundaries(16, 127)).collect();
        let x = Tensor::from_slice(&inputs, &[inputs.len()])
            .unwrap()
            .to_device(Cuda(0))
            .unwrap();
        let rounded = case!("a cast on the GPU").ok(x.to_dtype(DType::BF16));
        for (i, (&x, got)) in inputs
            .iter()
            .zip(rounded.to_vec::<bf16>().unwrap())
            .enumerate()
        {
            let case = case!("{}", show(x)).advice(BFLOAT16_EDGES.get(i).map_or("", |edge| edge.1));
            require_same(case, bf16::from_f32(x).to_f32(), got.to_f32());
        }
    }
}

mod widen {
    use super::*;

    #[test]
    fn reads_all_65536_patterns() {
        for x in (0..=u16::MAX).map(f16::from_bits) {
            let got = Scalar::from(x).to::<f32>();
            if same(x.to_f32(), got) {
                continue;
            }
            let advice = match x.to_bits() >> 10 & 0x1f {
                0 => "The exponent field is 0: there is no hidden 1, but there is still a sign.",
                31 => "The exponent field is all ones. See \"The two reserved exponents\".",
                _ => "The bias is 15 here and 127 there, and the fraction moves up 13 places.",
            };
            require_same(
                case!("the bits {:#06x}", x.to_bits()).advice(advice),
                x.to_f32(),
                got,
            );
        }
    }
}

mod round_f16 {
    use super::*;

    #[test]
    fn rounds_overflows_and_underflows() {
        let ours = |x: f32| Scalar::from(x).to::<f16>().to_f32();
        let step = 1.0 / (1 << 24) as f32;
        for (x, advice) in [
            (
                2049.0,
                "This is a tie between 2048 and 2050. Which ends in a 0 bit?",
            ),
            (
                2051.0,
                "This is a tie between 2050 and 2052. Which ends in a 0 bit?",
            ),
            (
                65519.0,
                "This is above the largest float16, but still nearest to it.",
            ),
            (
                65520.0,
                "This is a tie between 65504 and 65536, and 65536 is out of range.",
            ),
            (
                -1e10,
                "A number that is far too large must not spill into the sign bit.",
            ),
            (f32::INFINITY, "An infinity stays one."),
            (
                f32::NAN,
                "`min` drops a NaN, and every comparison with one says no.",
            ),
            (
                3.0 * step,
                "Below 2^-14 the numbers are multiples of 2^-24.",
            ),
            (2.5 * step, "Subnormal ties go to the even neighbour too."),
            (
                0.75 * step,
                "This is below the smallest subnormal, but nearer to it than to 0.",
            ),
            (
                1023.75 * step,
                "This rounds up to the smallest normal number.",
            ),
            (-1e-10, "A result of 0 keeps its sign."),
        ] {
            require_same(
                case!("{}", show(x)).advice(advice),
                f16::from_f32(x).to_f32(),
                ours(x),
            );
        }
        // Subnormals drop more bits, so their ties lie at other places.
        let ties = (0..2048).map(|halves| halves as f32 * step / 2.0);
        let near_ties = ties.flat_map(|tie| [tie.next_down(), tie, tie.next_up()]);
        let inputs = near_ties.chain(boundaries(13, 7));
        for x in inputs.filter(|&x| !same(f16::from_f32(x).to_f32(), ours(x))) {
            require_same(case!("{}", show(x)), f16::from_f32(x).to_f32(), ours(x));
        }
    }
}

mod mean {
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
}

mod variance {
    use super::*;

    const ADVICE: &str = "Two large, nearly equal numbers were subtracted. See \"Cancellation\".";

    #[test]
    fn does_not_depend_on_the_mean() {
        for (dtype, mean) in [(DType::F32, 0.0), (DType::F32, 1e4), (DType::F64, 1e9)] {
            let values = [mean - 1.0, mean, mean + 1.0];
            let case = case!("the {dtype} variance of {values:?}").advice(ADVICE);
            case.close(&[1.0], &numbers(vector(&values, dtype, Cpu).var()), 1e-6);
        }
    }

    #[test]
    fn centres_each_row_or_column_on_its_own_mean() {
        let values = [1e4, 10002.0, 10004.0, 10001.0, 10007.0, 10013.0];
        let x = vector(&values, DType::F32, Cpu).view([2, 3]).unwrap();
        for (dim, expected) in [(1, &[4.0, 36.0][..]), (0, &[0.5, 12.5, 40.5])] {
            for keepdim in [true, false] {
                let case = case!("dimension {dim} of {values:?} as [2, 3], keepdim {keepdim}")
                    .advice("The mean keeps its dimensions in any case, so that it broadcasts.");
                let variance = case.ok(x.var_with([dim], None, keepdim));
                case.equal(1 + usize::from(keepdim), variance.dim());
                case.advice(ADVICE)
                    .close(expected, &numbers(Ok(variance)), 1e-5);
            }
        }
    }

    #[test]
    fn is_real_for_complex_numbers() {
        let values = [(1.0, 2.0), (-1.0, -2.0)].map(|(re, im)| Complex64::new(1e4 + re, im - 1e4));
        let case = case!("the complex64 variance of {} and {}", values[0], values[1])
            .advice("A deviation counts with its `squared_magnitude`, which is not its square.");
        let variance = case.ok(vector(&values, DType::C64, Cpu).var());
        case.equal(DType::F32, variance.dtype());
        case.close(&[10.0], &numbers(Ok(variance)), 1e-6);
    }
}

mod together {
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
}

//! Chapter 19: scalars that must fit, and division of each kind of number.

#[path = "../support/cuda.rs"]
mod cuda;
#[path = "../support/dtypes.rs"]
mod dtypes;
#[path = "../support/numbers.rs"]
mod numbers;

mod bit_cast;
mod conversions;
mod divisions;
mod three_operands;

use exercises::case;
use minitorch::Device::{Cpu, Cuda, Meta};
use minitorch::dtype::{Category, category};
use minitorch::{DType, Scalar, Tensor};

mod integer_range {
    use super::*;

    #[test]
    fn takes_what_pytorch_takes() {
        conversions::check(module_path!(), |value, dtype| {
            category(dtype) == Category::Integer && !matches!(value, Scalar::Complex(_))
        });
    }

    #[test]
    fn refuses_the_float_just_above_the_largest_int64() {
        let value = Scalar::Float(-(i64::MIN as f64));
        case!("the float 2^63 as int64")
            .advice("What does `i64::MAX as f64` round to?")
            .refused(minitorch::dtype::checked(value, DType::I64), &["overflow"]);
    }
}

mod checked {
    use super::*;

    #[test]
    fn takes_what_pytorch_takes() {
        conversions::check(module_path!(), |_, _| true);
    }
}

mod integer_division {
    use super::*;

    #[test]
    fn rounds_down_and_wraps() {
        divisions::integers(module_path!(), Cpu);
    }
}

mod float_division {
    use super::*;

    #[test]
    fn floors_the_exact_quotient() {
        divisions::floats(module_path!(), Cpu);
    }
}

mod complex_division {
    use super::*;

    #[test]
    fn works_at_every_scale() {
        divisions::complex(module_path!(), Cpu);
    }
}

mod cuda_division {
    use super::*;

    #[test]
    fn divides_as_the_cpu_should() {
        if cuda::ready() {
            divisions::integers(module_path!(), Cuda(0));
            divisions::floats(module_path!(), Cuda(0));
            divisions::complex(module_path!(), Cuda(0));
        }
    }
}

mod together {
    use super::*;

    #[test]
    fn operators_refuse_a_scalar_before_they_write() {
        for device in [Cpu, Meta] {
            let x = numbers::vector(&[1, 2], DType::F16, device);
            let mask = Tensor::ones_with([2], DType::Bool, device).unwrap();
            for (name, result) in [
                ("full", Tensor::full_with([2], 1e5, DType::F16, device)),
                ("fill_", x.fill_(1e5)),
                ("masked_fill_", x.masked_fill_(&mask, 1e5)),
            ] {
                case!("{name} with 100000.0 for float16 on {device}")
                    .refused(result, &["100000.0", "float16", "65504"]);
            }
            if device == Cpu {
                case!("[1, 2] after the refusals").equal(vec![1.0, 2.0], numbers::numbers(Ok(x)));
            }
        }
    }
}

//! Chapter 2: dtypes, devices and scalars.

use exercises::{Recorded, case, recorded};
use minitorch::Device;
use minitorch::dtype::*;

/// Each dtype, with what PyTorch says about it.
fn dtypes() -> impl Iterator<Item = (DType, Recorded)> {
    DType::ALL
        .iter()
        .copied()
        .zip(recorded!("ch02").at("dtypes").items())
}

fn bytes_of(pytorch: &Recorded) -> Vec<u8> {
    pytorch
        .at("bytes")
        .sizes()
        .into_iter()
        .map(|byte| byte as u8)
        .collect()
}

mod category {
    use super::*;

    #[test]
    fn agrees_with_pytorch() {
        for (dtype, pytorch) in dtypes() {
            case!("{dtype}")
                .advice("Four dtypes are floats and two are complex. Which reach your `_` arm?")
                .equal(
                    pytorch.at("category").text(),
                    &format!("{:?}", category(dtype)),
                );
        }
    }
}

mod can_cast {
    use super::*;

    #[test]
    fn agrees_with_pytorch() {
        for (from, pytorch) in dtypes() {
            for (&to, expected) in DType::ALL.iter().zip(pytorch.at("can_cast").items()) {
                case!("a cast from {from} to {to}")
                    .advice("Sizes do not matter here. Which way may the category go?")
                    .equal(expected.flag(), can_cast(from, to));
            }
        }
    }
}

mod promote {
    use super::*;

    #[test]
    fn agrees_with_pytorch() {
        for (a, pytorch) in dtypes() {
            for (&b, expected) in DType::ALL.iter().zip(pytorch.at("promote").items()) {
                let advice = if [a.name(), b.name()].contains(&expected.text()) {
                    "Compare the categories first, and the sizes only if those are equal."
                } else {
                    "Neither dtype holds the other. Does your special case cover both orders?"
                };
                let case = case!("{a} with {b}").advice(advice);
                case.equal(expected.text(), promote_types(a, b).name());
            }
        }
    }
}

mod default_dtype {
    use super::*;

    #[test]
    fn depends_on_the_kind_of_number_alone() {
        for (value, expected) in [
            (Scalar::Bool(false), DType::Bool),
            (Scalar::Bool(true), DType::Bool),
            (Scalar::Int(1), DType::I64),
            (Scalar::Int(i64::MIN), DType::I64),
            (Scalar::Float(2.5), DType::F32),
            (Scalar::Float(3.0), DType::F32),
            (Scalar::Float(1e300), DType::F32),
            (Scalar::Complex(Complex64::I), DType::C64),
            (Scalar::Complex(2.0.into()), DType::C64),
        ] {
            let got = default_dtype(value);
            let advice = if category(got) == category(expected) {
                "The category is right. How many bits does PyTorch give this kind of number?"
            } else {
                "Look at the variant of the `Scalar`, and not at the number inside it."
            };
            case!("{value:?}").advice(advice).equal(expected, got);
        }
    }
}

mod device {
    use super::*;

    #[test]
    fn reads_what_display_writes() {
        for device in [
            Device::Cpu,
            Device::Meta,
            Device::Cuda(0),
            Device::Cuda(1),
            Device::Cuda(10),
        ] {
            let case = case!("\"{device}\"");
            case.equal(device, case.ok(device.to_string().parse()));
        }
        let case = case!("\"cuda\"");
        case.equal(Device::Cuda(0), case.ok("cuda".parse()));
    }

    #[test]
    fn refuses_anything_else() {
        let wrong = [
            "", "gpu", "CPU", "cuda0", "cuda:", "cuda:x", "cuda:-1", "cuda:0:1", "gpu:0",
        ];
        for text in wrong.into_iter().chain([
            " cpu",
            "cpu:1",
            "meta:1",
            "metal",
            "cuda:cuda:1",
            "cuda:99999999999999999999",
        ]) {
            case!("{text:?}").refused(text.parse::<Device>(), &[&format!("{text:?}")]);
        }
        for text in ["cuda:+1", "cuda:01", "cuda:00"] {
            case!("{text:?}")
                .advice("`parse::<usize>` accepts this. Would the number print the same way?")
                .refused(text.parse::<Device>(), &[text]);
        }
    }
}

mod read {
    use super::*;

    #[test]
    fn reads_the_bytes_that_pytorch_wrote() {
        for (dtype, pytorch) in dtypes() {
            // One byte in front, so that no element is aligned.
            let shifted = [&[0][..], &bytes_of(&pytorch)].concat();
            for (position, value) in pytorch.at("read").numbers().into_iter().enumerate() {
                let expected = match category(dtype) {
                    Category::Bool => Scalar::Bool(value != 0.0),
                    Category::Integer => Scalar::Int(value as i64),
                    Category::Float => Scalar::Float(value),
                    Category::Complex => Scalar::Complex(value.into()),
                };
                case!("element {position} of {dtype}")
                    .advice("`position` counts elements, not bytes.")
                    .equal(Some(expected), read_element(&shifted[1..], dtype, position));
            }
        }
    }

    #[test]
    fn keeps_every_value_exact() {
        let large = i64::MAX - 1;
        case!("the int64 {large}")
            .advice("An `f64` cannot hold this. `to_scalar` keeps an element exact.")
            .equal(
                Some(Scalar::Int(large)),
                read_element(&large.to_ne_bytes(), DType::I64, 0),
            );
        case!("the bool whose byte is 2")
            .advice("Any byte but 0 is true. `T::load` knows that.")
            .equal(Some(Scalar::Bool(true)), read_element(&[2], DType::Bool, 0));
    }

    #[test]
    fn past_the_end_is_none() {
        for (len, position) in [(0, 0), (3, 0), (8, 2), (11, 2)] {
            case!("element {position} of {len} bytes of float32")
                .advice("The whole element must lie inside the bytes.")
                .equal(None, read_element(&vec![0; len], DType::F32, position));
        }
        for position in [usize::MAX / 4, usize::MAX / 4 + 1] {
            case!("element {position} of 8 bytes of float32")
                .advice("Both the element's start and its end can overflow.")
                .equal(None, read_element(&[0; 8], DType::F32, position));
        }
    }
}

mod encode {
    use super::*;

    #[test]
    fn writes_the_bytes_that_pytorch_writes() {
        let numbers = recorded!("ch02").at("values").numbers();
        let values: Vec<Scalar> = numbers.iter().copied().map(Scalar::Float).collect();
        for (dtype, pytorch) in dtypes() {
            for count in [0, 1, values.len()] {
                let case = case!("{:?} as {dtype}", &numbers[..count])
                    .advice("Start from an empty buffer, and append each value's stored form.");
                let expected = &bytes_of(&pytorch)[..count * dtype.size()];
                case.equal(expected, case.ok(encode(&values[..count], dtype)).bytes());
            }
        }
    }

    #[test]
    fn keeps_what_a_float_would_lose() {
        let values = [
            (Scalar::Int(i64::MAX - 1), DType::I64),
            (Complex64::I.into(), DType::C64),
        ];
        for (value, dtype) in values {
            let case = case!("{value} as {dtype}").advice("Convert straight to the element type.");
            case.equal(
                Some(value),
                read_element(case.ok(encode(&[value], dtype)).bytes(), dtype, 0),
            );
        }
    }
}

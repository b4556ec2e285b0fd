//! Faults in strides, overlap, broadcasting and result types.

use minitorch::subscript;

use super::*;

const SOME_OF_EACH_SIZE: &[DType] = &[DType::F32, DType::U8, DType::F16, DType::I64, DType::C128];

/// <https://github.com/tracel-ai/burn/issues/3629>
#[test]
fn a_view_of_the_whole_of_a_permuted_tensor_keeps_its_order() -> Result<()> {
    for place in places(SOME_OF_EACH_SIZE) {
        let x = place.counting(&[2, 2, 3]).permute([2, 0, 1])?;
        for (name, whole) in [
            ("x[:, 0:2, 0:2]", x.at(&subscript![.., 0..2, 0..2])?),
            ("x[:9]", x.at(&subscript![..9])?),
            ("narrow", x.narrow(1, 0, 2)?),
            ("chunk", x.chunk(1)?.remove(0)),
            ("expand", x.expand([3, 2, 2])?),
        ] {
            place.case(name).equal(&[1, 6, 3][..], whole.strides());
            for read in [
                whole.flatten(),
                whole.contiguous(),
                whole.to_device(Device::Cpu),
            ] {
                place.expect(name, read, &[0, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8, 11]);
            }
        }
    }
    Ok(())
}

/// <https://github.com/pytorch/pytorch/issues/15358>
#[test]
fn a_write_to_an_expanded_tensor_is_refused() -> Result<()> {
    for place in places(FLOATS) {
        let (base, other) = (place.vector(&[5, 6]), place.counting(&[3, 2]));
        let (x, index) = (base.expand([3, 2])?, place.indices(&[0, 1]).view([1, 2])?);
        for (name, result) in [
            ("add_", x.add_(&other)),
            ("mul_", x.mul_(2)),
            ("neg_", x.neg_()),
            ("clamp_", x.clamp_with_(0, 1)),
            ("copy_", x.copy_(&other)),
            ("add_out", other.add_out(&other, &x)),
            ("scatter_add_", x.scatter_add_(0, &index, &other)),
            ("uniform_", x.uniform_()),
        ] {
            place.case(name).refused(result, &["overlap"]);
        }
        place.expect("what the refusals left", Ok(base), &[5, 6]);
    }
    Ok(())
}

/// <https://github.com/pytorch/pytorch/issues/25573>
#[test]
fn a_write_from_a_shifted_slice_of_the_same_tensor_is_refused() -> Result<()> {
    for place in places(SOME_OF_EACH_SIZE) {
        let x = place.vector(&[5, 6, 7, 8]);
        let (front, back, square) = (x.narrow(0, 0, 3)?, x.narrow(0, 1, 3)?, x.view([2, 2])?);
        place
            .case("x[1:] = x[:3]")
            .refused(x.assign(&subscript![1..], &front), &["overlap"]);
        for (to, from) in [(&back, &front), (&front, &back), (&square, &square.t()?)] {
            place.case("copy_").refused(to.copy_(from), &["overlap"]);
            place.case("add_").refused(to.add_(from), &["overlap"]);
            place
                .case("mul_out")
                .refused(from.mul_out(2, to), &["overlap"]);
        }
        x.narrow(0, 2, 2)?.copy_(&x.narrow(0, 0, 2)?)?;
        place.expect("x[2:] = x[:2], which do not overlap", Ok(x), &[5, 6, 5, 6]);
    }
    Ok(())
}

/// <https://github.com/tracel-ai/burn/issues/5334>
#[test]
fn a_size_of_0_broadcasts_against_1_to_0() {
    let operators: [(&str, Binary); 6] = [
        ("add", |a, b| a.add(b)),
        ("mul", |a, b| a.mul(b)),
        ("pow", |a, b| a.pow(b)),
        ("lt", |a, b| a.lt(b)),
        ("maximum", |a, b| a.maximum(b)),
        ("remainder", |a, b| a.remainder(b)),
    ];
    let shapes: [[&[usize]; 3]; 4] = [
        [&[0], &[1], &[0]],
        [&[3, 0], &[3, 1], &[3, 0]],
        [&[0, 1], &[1, 2], &[0, 2]],
        [&[2, 0], &[], &[2, 0]],
    ];
    for place in places(&[DType::F32, DType::I64]) {
        for (name, operator) in operators {
            for [a, b, sizes] in shapes {
                for (a, b) in [(a, b), (b, a)] {
                    let case = place.case(&format!("{name} of sizes {a:?} and {b:?}"));
                    case.equal(
                        sizes,
                        case.ok(operator(&place.counting(a), &place.counting(b)))
                            .sizes(),
                    );
                }
            }
            let result = operator(&place.counting(&[0]), &place.counting(&[2]));
            place
                .case(&format!("{name} of sizes [0] and [2]"))
                .refused(result, &[]);
        }
    }
}

/// <https://github.com/pytorch/pytorch/issues/46999>
#[test]
fn a_0d_tensor_has_dimensions_0_and_minus_1_and_no_others() -> Result<()> {
    type Along = fn(&Tensor, i64) -> Result<Tensor>;
    let operators: [(&str, Along, i32); 9] = [
        ("softmax", |x, dim| x.softmax(dim), 1),
        ("log_softmax", |x, dim| x.log_softmax(dim), 0),
        ("sum", |x, dim| x.sum_dims([dim]), -3),
        ("mean", |x, dim| x.mean_dims([dim]), -3),
        ("amax", |x, dim| x.amax([dim]), -3),
        ("argmax", |x, dim| x.argmax(dim), 0),
        ("cumsum", |x, dim| x.cumsum(dim), -3),
        ("squeeze", |x, dim| x.squeeze_dim(dim), -3),
        ("transpose", |x, dim| x.transpose(0, dim), -3),
    ];
    for place in places(FLOATS) {
        let x = place.vector(&[-3]).view(())?;
        for (name, operator, expected) in operators {
            for dim in [0, -1] {
                place.expect(name, operator(&x, dim), &[expected]);
                place.case(name).equal(0, operator(&x, dim)?.dim());
            }
            for dim in [1, -2] {
                let case = place.case(&format!("{name} along {dim}"));
                case.equal(
                    minitorch::ErrorKind::Index,
                    case.refused(operator(&x, dim), &[]).kind(),
                );
            }
        }
    }
    Ok(())
}

/// <https://github.com/pytorch/pytorch/issues/58489>
#[test]
fn a_0d_tensor_widens_only_a_lower_kind_of_number() -> Result<()> {
    use DType::*;
    for place in places(&[U8]) {
        let (x, ten) = (place.vector(&[250]), place.indices(&[10]));
        let (alone, alone_on_cpu) = (ten.view(())?, ten.view(())?.to_device(Device::Cpu)?);
        for sum in [
            x.add(&alone),
            alone.add(&x),
            x.add(&alone_on_cpu),
            x.add(10),
        ] {
            place.expect("[250] + 10", sum, &[4]);
        }
        for sum in [x.add(&ten), ten.add(&x)] {
            place.expect("[250] + [10]", sum, &[260]);
        }
        for [narrow, wide, with_0d] in [
            [I8, I32, I8],
            [F16, F64, F16],
            [C64, C128, C64],
            [I32, F64, F64],
        ] {
            let empty =
                |sizes: &[usize], dtype| Tensor::empty_with(sizes, dtype, place.device, None);
            let x = empty(&[0], narrow)?;
            for (y, expected) in [(empty(&[], wide)?, with_0d), (empty(&[1], wide)?, wide)] {
                for result in [x.mul(&y)?, y.mul(&x)?, x.sub(&y)?] {
                    case!("{narrow} with {wide} of sizes {:?}", y.sizes())
                        .equal(expected, result.dtype());
                }
            }
        }
    }
    Ok(())
}

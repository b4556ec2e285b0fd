use super::*;

#[test]
fn the_output_has_pytorch_s_sizes_and_strides() {
    for [a, b, expected] in pytorch_sums() {
        let case = case!("{a:?} + {b:?}");
        let [a, b] = [a, b].map(|it| strided(it.sizes(), it.strides()));
        let inputs = [&a, &b];
        let iter = case.ok(TensorIterator::new(&inputs, None, Promotion::Common));
        case.equal(&expected, iter.output.layout());
        case.equal(3, iter.loops.strides.len());
    }
}

#[test]
fn settles_the_dtypes_and_the_device() -> Result<()> {
    let number = Tensor::wrapped_number(0.5)?;
    let inputs = [&number, &meta(&[3], DType::F16)];
    let case = case!("0.5 < a float16 vector on meta");
    let iter = case.ok(TensorIterator::new(&inputs, None, Promotion::ToBool));
    case.equal(
        (DType::F16, DType::Bool),
        (iter.common_dtype, iter.output.dtype()),
    );
    case.equal(Device::Meta, iter.output.device());
    case.equal(2, iter.inputs.len());
    Ok(())
}

#[test]
fn a_given_output_counts_for_the_device_and_sizes_but_not_the_dtype() -> Result<()> {
    let out = meta(&[2, 3], DType::F64);
    let number = Tensor::wrapped_number(7)?;
    let inputs = [&number];
    let case = case!("the number 7, written to a float64 [2, 3] on meta")
        .advice("`out` is the first operand, but the dtypes come from the inputs alone.");
    let iter = case.ok(TensorIterator::new(&inputs, Some(&out), Promotion::Common));
    case.require(
        iter.output.is(&out),
        "another handle to `out`",
        "a new tensor",
    );
    case.equal(DType::I64, iter.common_dtype);
    case.equal(loops(&[6], &[&[1], &[0]]), iter.loops);
    Ok(())
}

#[test]
fn the_fast_path_needs_the_output_to_agree_too() {
    let input = strided(&[2, 3], &[3, 1]);
    let inputs = [&input];
    for (strides, expected) in [
        ([3, 1], loops(&[6], &[&[1], &[1]])),
        ([1, 2], loops(&[2, 3], &[&[1, 2], &[3, 1]])),
    ] {
        let out = strided(&[2, 3], &strides);
        let case = case!("a contiguous [2, 3], written to an `out` with strides {strides:?}")
            .advice("`out` is one of the operands, for `shared_layout` too.");
        let iter = case.ok(TensorIterator::new(&inputs, Some(&out), Promotion::Common));
        case.equal(expected, iter.loops);
    }
}

#[test]
fn refuses_an_overlap_on_both_paths() -> Result<()> {
    let x = Tensor::empty([6])?;
    let head = x.narrow(0, 0, 3)?;
    for (what, input) in [("x[1:4]", x.narrow(0, 1, 3)?), ("x[1]", x.select(0, 1)?)] {
        case!("x[:3] = f({what})")
            .advice("A given output must pass `check_overlap`, whichever plan follows.")
            .refused(
                TensorIterator::new(&[&input], Some(&head), Promotion::Common),
                &["overlap"],
            );
    }
    Ok(())
}

#[test]
fn takes_the_fast_path_where_it_can() {
    let single = strided(&[1], &[1]);
    let inputs = [&single, &single];
    let case =
        case!("two inputs of one element").advice("Only `plan_flat` keeps a loop of size 1.");
    let iter = case.ok(TensorIterator::new(&inputs, None, Promotion::Common));
    case.equal(loops(&[1], &[&[1], &[1], &[1]]), iter.loops);
}

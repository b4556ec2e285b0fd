use super::*;

#[test]
fn a_new_output_lies_in_the_order_of_the_loops() {
    let image = strided(&[3, 4, 5], &[1, 15, 3]);
    let bias = strided(&[3, 1, 1], &[1, 1, 1]);
    let case = case!("the image and the bias of the chapter's figure");
    let (output, got) = case.ok(target(None).plan_strided(&[&image, &bias]));
    case.equal(image.layout(), output.layout());
    case.equal(
        (DType::F32, Device::Meta),
        (output.dtype(), output.device()),
    );
    let is_last = got == loops(&[3, 20], &[&[1, 3], &[1, 0], &[1, 3]]);
    let advice = if is_last {
        "The output's strides come first."
    } else {
        ""
    };
    case.advice(advice)
        .equal(loops(&[3, 20], &[&[1, 3], &[1, 3], &[1, 0]]), got);
}

#[test]
fn the_output_s_strides_come_first() {
    let gappy = strided(&[2, 3], &[7, 2]);
    let case = case!("one input with sizes [2, 3] and strides [7, 2]");
    let (_, got) = case.ok(target(None).plan_strided(&[&gappy]));
    case.advice("The output's strides come first, and are reordered with the others.")
        .equal(loops(&[3, 2], &[&[1, 3], &[2, 7]]), got);
}

#[test]
fn a_given_output_decides_the_order() {
    let out = strided(&[2, 3], &[1, 2]);
    let input = strided(&[2, 3], &[3, 1]);
    let case = case!("a transposed [2, 3] as `out`, and a contiguous input");
    let (output, got) = case.ok(target(Some(&out)).plan_strided(&[&out, &input]));
    case.require(output.is(&out), "another handle to `out`", "a new tensor");
    case.equal(loops(&[2, 3], &[&[1, 2], &[3, 1]]), got);
}

#[test]
fn a_given_output_must_fit() {
    let input = strided(&[2, 3], &[3, 1]);
    for (out, word) in [
        (meta(&[3], DType::F32), "[3]"),
        (meta(&[2, 3], DType::I32), "int32"),
    ] {
        case!("a float32 result of sizes [2, 3], and {out} as `out`")
            .advice("Give `check_fits` the sizes that the operands broadcast to.")
            .refused(target(Some(&out)).plan_strided(&[&out, &input]), &[word]);
    }
}

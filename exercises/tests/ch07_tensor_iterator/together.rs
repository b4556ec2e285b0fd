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

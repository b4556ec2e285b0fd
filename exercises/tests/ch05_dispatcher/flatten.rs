use super::*;

#[test]
fn merges_the_dimensions_from_start_to_end() -> Result<()> {
    let cases: [(&[usize], i64, i64, &[usize]); 7] = [
        (&[], 0, -1, &[1]),
        (&[2, 3], 0, 1, &[6]),
        (&[2, 3, 5], 0, 1, &[6, 5]),
        (&[2, 3, 5], 1, -1, &[2, 15]),
        (&[2, 3, 5, 7], 1, 2, &[2, 15, 7]),
        (&[2, 3, 5], 1, 1, &[2, 3, 5]),
        (&[0, 3, 5], 1, 2, &[0, 15]),
    ];
    for (sizes, start, end, expected) in cases {
        let x = Tensor::empty_with(sizes, None, Device::Meta, None)?;
        let case = case!("sizes {sizes:?}, from dimension {start} to {end}");
        case.equal(expected, case.ok(x.flatten_with(start, end)).sizes());
    }
    Ok(())
}

#[test]
fn one_dimension_gives_the_tensor_itself() {
    let x = tensor_on(Device::Cpu);
    let case = case!("a vector");
    case.require(
        case.ok(x.flatten()).is(&x),
        "another handle to `x`",
        "a new tensor",
    );
}

#[test]
fn leaves_the_work_to_reshape() -> Result<()> {
    let x = Tensor::empty([2, 3])?;
    let (_, calls) = trace(|| x.flatten());
    let inner = calls.0.iter().filter(|call| call.depth == 1);
    case!("the operators that `flatten` calls")
        .advice("Only `reshape` can copy a tensor whose strides allow no view.")
        .equal(
            vec!["aten::reshape"],
            inner.map(|call| &*call.operator).collect(),
        );
    Ok(())
}

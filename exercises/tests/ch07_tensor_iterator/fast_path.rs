use super::*;

fn check(layouts: &[Layout], expected: Option<Layout>, advice: &str) {
    let allocate = |it: &Layout| Tensor::allocate(it.clone(), DType::F32, Device::Meta).unwrap();
    let tensors: Vec<_> = layouts.iter().map(allocate).collect();
    let operands: Vec<_> = tensors.iter().collect();
    let case = case!("{layouts:?}").advice(advice);
    case.equal(expected, case.ok(shared_layout(&operands)));
}

#[test]
fn contiguous_operands_give_the_usual_strides() {
    let row = layout(&[1, 3], &[3, 1]);
    let odd = layout(&[1, 3], &[9, 1]);
    check(&[row.clone(), row.clone()], Some(row.clone()), "");
    let advice =
        "A contiguous tensor may have any stride along a size of 1. The output does not copy it.";
    check(&[odd.clone(), odd.clone()], Some(row.clone()), advice);
    check(&[odd, row.clone()], Some(row), advice);
}

#[test]
fn channels_last_comes_second() {
    let image = layout(&[1, 3, 4, 5], &[60, 1, 15, 3]);
    let odd = layout(&[1, 3, 4, 5], &[7, 1, 15, 3]);
    check(
        &[odd, image.clone()],
        Some(image),
        "These are channels-last.",
    );
    check(
        &[layout(&[2, 1, 4, 5], &[20, 1, 5, 1])],
        Some(layout(&[2, 1, 4, 5], &[20, 20, 5, 1])),
        "This is both contiguous and channels-last, and the first rule decides.",
    );
}

#[test]
fn equal_dense_strides_are_kept() -> Result<()> {
    let transposed = layout(&[2, 3], &[1, 2]);
    let shifted = Layout::new(&[2, 3], &[1, 2], 5)?;
    check(
        &[shifted, transposed.clone()],
        Some(transposed),
        "A new output starts at position 0.",
    );
    Ok(())
}

#[test]
fn anything_else_has_none() {
    let matrix = layout(&[2, 3], &[3, 1]);
    let transposed = layout(&[2, 3], &[1, 2]);
    check(&[], None, "");
    for other in [
        layout(&[3, 2], &[2, 1]),
        layout(&[3], &[1]),
        transposed.clone(),
    ] {
        let advice = "Every operand must have the same sizes, and meet the same rule.";
        check(
            &[matrix.clone(), matrix.clone(), other.clone()],
            None,
            advice,
        );
        check(&[other, matrix.clone()], None, advice);
    }
    check(&[transposed.clone(), transposed, matrix], None, "");
    for gappy in [layout(&[3], &[2]), layout(&[3], &[0])] {
        check(
            &[gappy.clone(), gappy],
            None,
            "A flat loop steps by 1, so the operands must be dense.",
        );
    }
}

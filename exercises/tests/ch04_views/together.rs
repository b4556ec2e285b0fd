use super::*;

/// Another library scrambled this order: <https://github.com/tracel-ai/burn/issues/3629>.
#[test]
fn slicing_all_of_a_permuted_tensor_changes_nothing() -> minitorch::Result<()> {
    let base = Tensor::from_slice(&(0..12).collect::<Vec<i64>>(), &[2, 2, 3])?;
    let view = base
        .layout()
        .permute(&[2, 0, 1])?
        .slice(1, 0, 2, 1)?
        .slice(2, 0, 2, 1)?;
    case!("arange(12).reshape(2, 2, 3).permute(2, 0, 1)[:, 0:2, 0:2]").equal(
        vec![0_i64, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8, 11],
        base.with_layout(view)?.to_vec()?,
    );
    Ok(())
}

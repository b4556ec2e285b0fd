//! Distances between all pairs of rows.

use crate::dispatch::KeySet;
use crate::dtype::{Category, category};
use crate::layout::{Dims, broadcast_sizes};
use crate::ops::long_tail::steps::{check_alike, widened};
use crate::ops::{Operators, aten};
use crate::{Result, Tensor, ensure};

/// About this many differences are stored at a time. All of them could be far larger than the result.
const BLOCK: usize = 1 << 22;
/// With more rows than this, PyTorch finds Euclidean distances by a matrix product.
const FEW_ROWS: usize = 25;

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::cdist, |(a, b, p, mode)| {
        check_operands(a, b, p, mode)?;
        let has_many_rows = a.size(-2)?.max(b.size(-2)?) > FEW_ROWS;
        if p == 2.0 && mode != Some(2) && (has_many_rows || mode == Some(1)) {
            return euclidean(&widened(a)?, &widened(b)?)?.to_dtype(a.dtype());
        }
        Tensor::cdist_forward(&widened(a)?, &widened(b)?, p, mode)?.to_dtype(a.dtype())
    });
    ops.implement(aten::cdist_forward, KeySet::BACKENDS, |(a, b, p, mode)| {
        check_operands(a, b, p, mode)?;
        from_differences(a, b, p)
    });
    ops.compose(aten::pdist, |(x, p)| pdist(x, p));
    ops.compose(aten::pdist_forward, |(x, p)| pdist(x, p));
}

fn check_operands(a: &Tensor, b: &Tensor, p: f64, mode: Option<i64>) -> Result<()> {
    ensure!(
        a.dim() >= 2 && b.dim() >= 2 && a.size(-1)? == b.size(-1)?,
        Runtime,
        "cannot compare the rows of {:?} and {:?}.\nExpected matrices with rows of one length.",
        a.sizes(),
        b.sizes()
    );
    check_alike(a, b)?;
    ensure!(
        category(a.dtype()) == Category::Float,
        Runtime,
        "it is not defined for {}.\nConvert to a floating-point dtype with `to_dtype`.",
        a.dtype()
    );
    ensure!(p >= 0.0, Runtime, "`p` is {p}.\nExpected at least 0.");
    let mode = mode.unwrap_or(0);
    ensure!(
        (0..=2).contains(&mode),
        Runtime,
        "`compute_mode` is {mode}.\nExpected 0, 1 or 2."
    );
    Ok(())
}

/// Uses `|a - b|² = |a|² + |b|² - 2 a·b`. It is fast, but loses digits for rows that are close.
fn euclidean(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let a_squares = a.square()?.sum_dims([-1])?.unsqueeze(-1)?;
    let b_squares = b.square()?.sum_dims([-1])?.unsqueeze(-2)?;
    let products = a.matmul(&b.matrix_transpose()?)?;
    let squares = (a_squares + b_squares)?.sub_with(products, 2)?;
    // The square root has no derivative at 0, where PyTorch passes back 0.
    let is_zero = squares.le(0)?;
    let roots = squares.masked_fill(&is_zero, 1)?.sqrt()?;
    roots.masked_fill(&is_zero, 0)
}

fn from_differences(a: &Tensor, b: &Tensor, p: f64) -> Result<Tensor> {
    let mut sizes = batch_sizes(a, b)?;
    sizes.extend([a.size(-2)?, b.size(-2)?]);
    let distances = a.new_zeros(&sizes[..])?;
    for_each_block(a, b, |start, differences| {
        let norms = differences.norm_options().ord(p).dim([-1]).call()?;
        distances
            .narrow(-2, start, norms.size(-2)?)?
            .copy_(&norms)?;
        Ok(())
    })?;
    Ok(distances)
}

fn batch_sizes(a: &Tensor, b: &Tensor) -> Result<Dims> {
    broadcast_sizes(&a.sizes()[..a.dim() - 2], &b.sizes()[..b.dim() - 2])
}

/// Calls `visit(start, differences)` for each block of the rows of `a`, unless there are no
/// differences at all. Their sizes are `[batch..., rows of the block, rows of b, columns]`.
pub(crate) fn for_each_block(
    a: &Tensor,
    b: &Tensor,
    mut visit: impl FnMut(usize, Tensor) -> Result<()>,
) -> Result<()> {
    let mut for_one_row = b.size(-2)? * b.size(-1)?;
    for size in batch_sizes(a, b)? {
        for_one_row = for_one_row.saturating_mul(size);
    }
    if for_one_row == 0 {
        return Ok(());
    }
    let rows = a.size(-2)?;
    let step = BLOCK.div_ceil(for_one_row);
    for start in (0..rows).step_by(step) {
        let block = a.narrow(-2, start, step.min(rows - start))?;
        visit(start, (block.unsqueeze(-2)? - b.unsqueeze(-3))?)?;
    }
    Ok(())
}

fn pdist(x: &Tensor, p: f64) -> Result<Tensor> {
    ensure!(
        x.dim() == 2,
        Runtime,
        "got sizes {:?}.\nExpected one matrix; `cdist` takes batches.",
        x.sizes()
    );
    let wide = widened(x)?;
    let distances = Tensor::cdist_forward(&wide, &wide, p, None)?;
    let rows = x.sizes()[0];
    let pairs = Tensor::triu_indices_options(rows, rows).offset(1).call()?;
    distances.index(&pairs.unbind()?)?.to_dtype(x.dtype())
}

//! More ways to join tensors, and grids.

use super::repeats::runs;
use super::views::{at_least_2d, at_least_3d, each};
use crate::dtype::promote_types;
use crate::layout::Dims;
use crate::ops::long_tail::steps::{along, check_alike, check_same_device};
use crate::ops::{Operators, aten};
use crate::{DType, Device, Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::vstack, |tensors| join(tensors, at_least_2d, 0));
    ops.compose(aten::dstack, |tensors| join(tensors, at_least_3d, 2));
    ops.compose(aten::column_stack, |tensors| join(tensors, as_columns, 1));
    ops.compose(aten::block_diag, block_diag);
    ops.compose(aten::meshgrid, meshgrid);
    ops.compose(
        aten::meshgrid_indexing,
        |(tensors, indexing)| match indexing {
            "ij" => meshgrid(tensors),
            "xy" => Ok(first_two_swapped(&meshgrid(&first_two_swapped(tensors))?)),
            _ => bail!(
                Runtime,
                "`indexing` is {indexing:?}.\nExpected \"ij\" or \"xy\"."
            ),
        },
    );
    ops.compose(aten::cartesian_prod, cartesian_prod);
    ops.compose(aten::combinations, |(x, r, with_replacement)| {
        combinations(x, r, with_replacement)
    });
}

fn check_not_empty(tensors: &[Tensor]) -> Result<()> {
    ensure!(
        !tensors.is_empty(),
        Runtime,
        "the list is empty.\nExpected at least one tensor."
    );
    Ok(())
}

fn check_ranks(tensors: &[Tensor], allowed: &[usize], expected: &str) -> Result<()> {
    if let Some(place) = tensors.iter().position(|x| !allowed.contains(&x.dim())) {
        bail!(
            Runtime,
            "tensor {place} has sizes {:?}.\nExpected {expected}.",
            tensors[place].sizes()
        );
    }
    Ok(())
}

fn join(tensors: &[Tensor], prepare: fn(&Tensor) -> Result<Tensor>, dim: i64) -> Result<Tensor> {
    check_not_empty(tensors)?;
    Tensor::cat_with(&each(tensors, prepare)?, dim)
}

fn as_columns(x: &Tensor) -> Result<Tensor> {
    if x.dim() < 2 {
        return x.reshape([x.numel(), 1]);
    }
    Ok(x.clone())
}

fn block_diag(tensors: &[Tensor]) -> Result<Tensor> {
    check_ranks(tensors, &[0, 1, 2], "at most 2 dimensions")?;
    let blocks = each(tensors, at_least_2d)?;
    let Some(first) = blocks.first() else {
        return Tensor::empty([1, 0]);
    };
    let mut dtype = first.dtype();
    let mut height = 0_usize;
    let mut width = 0_usize;
    for block in &blocks {
        check_same_device(first, block)?;
        dtype = promote_types(dtype, block.dtype());
        height = height.saturating_add(block.sizes()[0]);
        width = width.saturating_add(block.sizes()[1]);
    }
    let matrix = Tensor::zeros_with([height, width], dtype, first.device())?;
    let mut top = 0;
    let mut left = 0;
    for block in &blocks {
        let rows = matrix.narrow(0, top, block.sizes()[0])?;
        rows.narrow(1, left, block.sizes()[1])?.copy_(block)?;
        top += block.sizes()[0];
        left += block.sizes()[1];
    }
    Ok(matrix)
}

fn meshgrid(tensors: &[Tensor]) -> Result<Vec<Tensor>> {
    check_not_empty(tensors)?;
    check_ranks(tensors, &[0, 1], "a vector or a 0-d tensor")?;
    let sizes: Dims = tensors.iter().map(Tensor::numel).collect();
    let mut grids = Vec::new();
    for (dim, x) in tensors.iter().enumerate() {
        check_alike(&tensors[0], x)?;
        grids.push(along(x, dim, sizes.len())?.expand(&sizes[..])?);
    }
    Ok(grids)
}

fn first_two_swapped(tensors: &[Tensor]) -> Vec<Tensor> {
    let mut swapped = tensors.to_vec();
    if swapped.len() >= 2 {
        swapped.swap(0, 1);
    }
    swapped
}

fn cartesian_prod(tensors: &[Tensor]) -> Result<Tensor> {
    check_ranks(tensors, &[1], "a vector")?;
    if let [only] = tensors {
        return Ok(only.clone());
    }
    Tensor::stack_with(&each(&meshgrid(tensors)?, Tensor::flatten)?, 1)
}

/// Builds the table of positions on the CPU, a column at a time.
fn combinations(x: &Tensor, r: i64, with_replacement: bool) -> Result<Tensor> {
    ensure!(
        x.dim() == 1 && r >= 0,
        Runtime,
        "cannot choose {r} elements from sizes {:?}.\nExpected a vector, and an `r` of at least 0.",
        x.sizes()
    );
    if r == 0 {
        return x.new_empty([0]);
    }
    let gap = i64::from(!with_replacement);
    let mut table = Tensor::zeros_with([1, 0], DType::I64, Device::Cpu)?;
    let mut starts = table.new_zeros([1])?;
    for columns_left in (0..r).rev() {
        // A choice must leave enough elements for the columns after it.
        let end = x.numel() as i64 - gap * columns_left;
        let (rows, choices) = runs(&starts, &(end - &starts)?.clamp_min(0)?)?;
        table = Tensor::cat_with(&[table.index_select(0, &rows)?, choices.unsqueeze(1)?], 1)?;
        starts = (choices + gap)?;
    }
    x.index(&[table])
}

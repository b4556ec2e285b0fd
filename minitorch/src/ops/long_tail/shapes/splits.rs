//! NumPy's ways to cut a tensor.

use crate::ops::{Operators, aten};
use crate::{DType, Device, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::tensor_split, |(x, count, dim)| split(x, count, dim));
    ops.compose(aten::tensor_split_at, |(x, cuts, dim)| {
        split_at(x, cuts, dim)
    });
    ops.compose(aten::tensor_split_by, |(x, by, dim)| split_by(x, by, dim));

    ops.compose(aten::hsplit, |(x, count)| {
        split_evenly(x, count, horizontal(x))
    });
    ops.compose(aten::hsplit_at, |(x, cuts)| {
        split_at(x, cuts, horizontal(x))
    });
    ops.compose(aten::vsplit, |(x, count)| {
        check_rank(x, 2)?;
        split_evenly(x, count, 0)
    });
    ops.compose(aten::vsplit_at, |(x, cuts)| {
        check_rank(x, 2)?;
        split_at(x, cuts, 0)
    });
    ops.compose(aten::dsplit, |(x, count)| {
        check_rank(x, 3)?;
        split_evenly(x, count, 2)
    });
    ops.compose(aten::dsplit_at, |(x, cuts)| {
        check_rank(x, 3)?;
        split_at(x, cuts, 2)
    });
}

fn horizontal(x: &Tensor) -> i64 {
    i64::from(x.dim() > 1)
}

fn check_rank(x: &Tensor, rank: usize) -> Result<()> {
    ensure!(
        x.dim() >= rank,
        Runtime,
        "cannot cut a tensor of sizes {:?}.\nExpected a rank of at least {rank}.",
        x.sizes()
    );
    Ok(())
}

fn split(x: &Tensor, count: i64, dim: i64) -> Result<Vec<Tensor>> {
    check_rank(x, 1)?;
    let size = x.size(dim)? as i64;
    ensure!(
        (1..=i64::from(i32::MAX)).contains(&count),
        Runtime,
        "cannot cut into {count} pieces.\nExpected at least 1, and fewer than 2^31."
    );
    // Each of the first pieces takes one element of the remainder.
    let start_of = |piece: i64| piece * (size / count) + piece.min(size % count);
    let cuts: Vec<i64> = (1..count).map(start_of).collect();
    split_at(x, &cuts, dim)
}

fn split_evenly(x: &Tensor, count: i64, dim: i64) -> Result<Vec<Tensor>> {
    check_rank(x, 1)?;
    let size = x.size(dim)? as i64;
    ensure!(
        count > 0 && size % count == 0,
        Runtime,
        "cannot cut dimension {dim} of {:?} into {count} equal pieces.\n\
         Expected a divisor of {size}; `tensor_split` makes unequal pieces.",
        x.sizes()
    );
    split(x, count, dim)
}

fn split_at(x: &Tensor, cuts: &[i64], dim: i64) -> Result<Vec<Tensor>> {
    check_rank(x, 1)?;
    let mut pieces = Vec::new();
    let mut start = 0;
    for &end in cuts.iter().chain(&[i64::MAX]) {
        pieces.push(x.slice(dim, start, end)?);
        start = end;
    }
    Ok(pieces)
}

fn split_by(x: &Tensor, by: &Tensor, dim: i64) -> Result<Vec<Tensor>> {
    ensure!(
        by.dim() <= 1 && by.dtype() == DType::I64 && by.device() == Device::Cpu,
        Runtime,
        "the cuts are a {} tensor of sizes {:?} on {}.\n\
         Expected an int64 number or vector on the CPU.",
        by.dtype(),
        by.sizes(),
        by.device()
    );
    if by.dim() == 0 {
        return split(x, by.item()?, dim);
    }
    split_at(x, &by.to_vec()?, dim)
}

//! Finding distinct elements or slices.
//!
//! Each operator first gives every item the number of its group. The results follow from those.

use crate::dispatch::KeySet;
use crate::layout::wrap_dim;
use crate::ops::long_tail::steps::{check_has_data, count_to};
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, ensure};

/// Takes a matrix that is not empty, with a column for each item. Returns each item's group.
type Grouping = fn(&Tensor) -> Result<Tensor>;

/// The arguments `return_inverse` and `return_counts`.
type Wanted = [bool; 2];

pub(super) fn register(ops: &Operators) {
    // They are not composed, because in PyTorch they have no derivative.
    let all = KeySet::BACKENDS;
    ops.implement(aten::unique, all, |(x, _, inverse, counts)| {
        distinct(x, None, sorted_groups, [inverse, counts])
    });
    ops.implement(aten::unique_dim, all, |(x, dim, _, inverse, counts)| {
        distinct(x, Some(dim), sorted_groups, [inverse, counts])
    });
    ops.implement(
        aten::unique_consecutive,
        all,
        |(x, inverse, counts, dim)| distinct(x, dim, consecutive_groups, [inverse, counts]),
    );
}

fn distinct(
    x: &Tensor,
    dim: Option<i64>,
    grouping: Grouping,
    [wants_inverse, wants_counts]: Wanted,
) -> Result<(Tensor, Tensor, Tensor)> {
    check_has_data(x)?;
    let (items, along) = match dim {
        Some(dim) if x.dim() > 0 => (x.clone(), wrap_dim(dim, x.dim())?),
        _ => (x.flatten()?, wrap_dim(dim.unwrap_or(0), 0)?),
    };
    let len = items.sizes()[along];
    let empty_dims = items.sizes().iter().filter(|&&size| size == 0).count();
    ensure!(
        empty_dims == usize::from(len == 0),
        Runtime,
        "the slices of {:?} along dimension {along} are empty.\nExpected elements to compare.",
        x.sizes()
    );
    let nothing = || Tensor::empty_with([0], DType::I64, x.device(), None);
    let mut groups = nothing()?;
    let mut count = 0;
    if let Some(per_item) = x.numel().checked_div(len) {
        let columns = items.moveaxis(along, -1)?;
        groups = grouping(&columns.reshape([per_item, len])?)?;
        count = groups.max()?.item::<i64>()? + 1;
    }

    let members = groups.new_zeros([count])?;
    members.scatter_(0, &groups, &count_to(len, x.device())?)?;
    let values = items.index_select(along, &members)?;
    let counts = if wants_counts {
        let zeros = groups.new_zeros([count])?;
        zeros.scatter_add_(0, &groups, &groups.ones_like()?)?
    } else {
        nothing()?
    };
    let inverse = match (wants_inverse, dim) {
        (false, _) => nothing()?,
        (true, None) => groups.view(x.sizes())?,
        (true, Some(_)) => groups,
    };
    Ok((values, inverse, counts))
}

/// Says of each element whether it differs from the one before it in its row. The first does not.
fn changes(rows: &Tensor) -> Result<Tensor> {
    let differs = rows.slice(-1, 1, None)?.ne(rows.slice(-1, None, -1))?;
    differs.constant_pad_nd([1, 0])
}

/// Numbers the runs of equal elements in each row, from 0 on.
pub(super) fn run_numbers(rows: &Tensor) -> Result<Tensor> {
    changes(rows)?.cumsum(-1)
}

fn consecutive_groups(columns: &Tensor) -> Result<Tensor> {
    changes(columns)?.any_dims([0])?.cumsum(0)
}

/// Replaces each element with the count of distinct smaller ones in its row.
fn ranks(rows: &Tensor) -> Result<Tensor> {
    let (sorted, order) = rows.sort()?;
    let runs = run_numbers(&sorted)?;
    runs.empty_like()?.scatter_(-1, &order, &runs)
}

/// Ranks the columns in lexicographic order. Each step merges the ranks of two neighbouring rows
/// into one number, and ranks those, so `n` rows take only `log2(n)` steps.
fn sorted_groups(columns: &Tensor) -> Result<Tensor> {
    let len = columns.size(1)? as i64;
    let mut keys = ranks(columns)?;
    while keys.sizes()[0] > 1 {
        let padding = keys.sizes()[0] % 2;
        let even = keys.constant_pad_nd([0, 0, 0, padding])?;
        let pairs = even.view([-1, 2, len])?;
        keys = ranks(&(pairs.select(1, 0)? * len + pairs.select(1, 1)?)?)?;
    }
    keys.squeeze_dim(0)
}

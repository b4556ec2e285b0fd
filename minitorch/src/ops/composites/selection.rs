//! Writing one value to some elements, and finding elements.

use crate::dispatch::KeySet;
use crate::layout::broadcast_sizes;
use crate::ops::index::at_least_1d;
use crate::ops::{Operators, aten};
use crate::storage::is_fake_mode;
use crate::{DType, Result, Scalar, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::zero_, |x| x.fill_(0));
    ops.compose(aten::fill_tensor_, |(x, value)| {
        check_one_value(value)?;
        // The value may be one of the elements that are about to be overwritten.
        x.copy_(&value.deep_clone()?)
    });
    ops.implement(
        aten::masked_fill_tensor,
        KeySet::BACKENDS,
        |(x, mask, value)| masked_fill(x, mask, value),
    );
    ops.compose(aten::scatter_value_, |(x, dim, index, value)| {
        x.scatter_(dim, index, &one_for_each_index(x, index, value)?)
    });
    ops.compose(aten::scatter_value, |(x, dim, index, value)| {
        x.scatter(dim, index, &one_for_each_index(x, index, value)?)
    });

    ops.compose(aten::masked_select, |(x, mask)| masked_select(x, mask));
    ops.compose(aten::nonzero_numpy, |x| {
        at_least_1d(x)?.nonzero()?.unbind_with(1)
    });
    ops.compose(aten::where_true, Tensor::nonzero_numpy);

    ops.compose(aten::sort_stable, |(x, _, dim, descending)| {
        x.sort_with(dim, descending)
    });
    ops.compose(aten::argsort_stable, |(x, _, dim, descending)| {
        x.argsort_with(dim, descending)
    });
}

fn check_one_value(value: &Tensor) -> Result<()> {
    ensure!(
        value.dim() == 0,
        Runtime,
        "`value` has sizes {:?}.\nExpected a 0-d tensor.",
        value.sizes()
    );
    Ok(())
}

/// Reads the value, as PyTorch does, so that one which the dtype cannot hold is an error.
fn masked_fill(x: &Tensor, mask: &Tensor, value: &Tensor) -> Result<Tensor> {
    check_one_value(value)?;
    if !x.has_data() || is_fake_mode() {
        return x.masked_fill(mask, 0);
    }
    x.masked_fill(mask, value.get(&[])?)
}

fn one_for_each_index(x: &Tensor, index: &Tensor, value: Scalar) -> Result<Tensor> {
    x.new_full((), value)?.expand(index.sizes())
}

fn masked_select(x: &Tensor, mask: &Tensor) -> Result<Tensor> {
    ensure!(
        mask.dtype() == DType::Bool,
        Runtime,
        "the mask is {}.\nExpected bool; try `ne(0)`.",
        mask.dtype()
    );
    let x = at_least_1d(x)?;
    let sizes = broadcast_sizes(x.sizes(), mask.sizes())?;
    x.expand(&sizes[..])?.index(&[mask.expand(&sizes[..])?])
}

//! Unpooling: putting the results of a max pool back where they came from.

use super::operands::{output_sizes, sizes_ending_in, spatial_sizes};
use crate::ops::layers::operands::{check_floating, check_sizes, finished};
use crate::ops::memory_format::suggested_format;
use crate::ops::{Operators, aten};
use crate::{DType, MemoryFormat, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::max_unpool2d, |(x, indices, size)| {
        finished(unpool(x, indices, size, 2)?, x.dtype(), suggested_format(x))
    });
    ops.compose(aten::max_unpool3d, |(x, indices, size, stride, padding)| {
        // The indices say it all, so PyTorch too only checks these two.
        ensure!(
            stride.len() == 3 && padding.len() == 3 && stride.iter().all(|&step| step > 0),
            Runtime,
            "got stride {stride:?} and padding {padding:?}.\n\
             Expected three numbers for each, and positive strides."
        );
        let volumes = unpool(x, indices, size, 3)?;
        finished(volumes, x.dtype(), MemoryFormat::Contiguous)
    });
}

fn unpool(x: &Tensor, indices: &Tensor, output_size: &[i64], rank: usize) -> Result<Tensor> {
    spatial_sizes(x, rank)?;
    check_sizes("indices", indices, x.sizes())?;
    ensure!(
        indices.dtype() == DType::I64,
        Runtime,
        "the indices are {}.\nExpected int64, as a max pool returns them.",
        indices.dtype()
    );
    check_floating(x.dtype())?;
    let sizes = sizes_ending_in(x, &output_sizes(output_size, rank)?);
    let flat = |x: &Tensor| x.flatten_with(x.dim() - rank, -1);
    flat(&x.new_zeros(&sizes)?)?
        .scatter(-1, &flat(indices)?, &flat(x)?)?
        .view(&sizes)
}

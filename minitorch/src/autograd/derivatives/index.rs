//! The derivatives of joining and indexing. Reading and writing are each other's derivative.

use super::common::{unchanged, zeros};
use super::derive::derive_as_is;
use crate::Tensor;
use crate::autograd::recorder::Recorder;
use crate::layout::{Dims, wrap_dim};
use crate::ops::{IntList, Operators, aten};

pub(super) fn register(ops: &Operators) {
    derive_as_is(ops, aten::cat, |node, (tensors, dim)| {
        let mut start = 0;
        for x in tensors {
            if x.numel() == 0 {
                let sizes = Dims::from_slice(x.sizes());
                node.input(x, [], move |grad, []| zeros(&sizes, grad));
            } else if let Ok(dim) = wrap_dim(dim, x.dim()) {
                let len = x.sizes()[dim];
                node.input(x, [], move |grad, []| grad.narrow(dim, start, len));
                start += len;
            }
        }
    });
    derive_as_is(ops, aten::flip, |node, (x, dims)| {
        let dims = dims.to_ints();
        node.input(x, [], move |grad, []| grad.flip(&dims[..]));
    });
    derive_as_is(ops, aten::cumsum, |node, (x, dim, _)| {
        node.input(x, [], move |grad, []| {
            grad.flip([dim])?.cumsum(dim)?.flip([dim])
        });
    });

    // An element that was read several times receives the sum of their gradients.
    derive_as_is(ops, aten::gather, |node, (x, dim, index)| {
        let sizes = Dims::from_slice(x.sizes());
        node.input(x, [index], move |grad, [index]| {
            zeros(&sizes, grad)?.scatter_add_(dim, index, grad)
        });
    });
    derive_as_is(ops, aten::index, |node, (x, indices)| {
        let sizes = Dims::from_slice(x.sizes());
        node.input_saving_all(x, indices, move |grad, indices| {
            zeros(&sizes, grad)?
                .index_put_options_(indices, grad)
                .accumulate(true)
                .call()
        });
    });

    // An element that was overwritten has no say in the result.
    derive_as_is(ops, aten::scatter_, |node, (x, dim, index, src)| {
        node.input(x, [index], move |grad, [index]| {
            let erased = zeros(&[], grad)?.expand(index.sizes())?;
            grad.scatter(dim, index, &erased)
        });
        scattered(node, dim, index, src);
    });
    derive_as_is(ops, aten::scatter_add_, |node, (x, dim, index, src)| {
        node.input(x, [], unchanged);
        scattered(node, dim, index, src);
    });
    derive_as_is(ops, aten::index_put_, |node, args| {
        let (x, indices, values, accumulate) = args;
        if accumulate {
            node.input(x, [], unchanged);
        } else {
            node.input_saving_all(x, indices, |grad, indices| {
                grad.index_put(indices, &zeros(&[], grad)?)
            });
        }
        node.input_saving_all(values, indices, |grad, indices| grad.index(indices));
    });
}

/// The source of a scatter may be larger than its index, and the rest of it goes unused.
fn scattered(node: &mut Recorder, dim: i64, index: &Tensor, src: &Tensor) {
    let sizes = Dims::from_slice(src.sizes());
    node.input(src, [index], move |grad, [index]| {
        let used = grad.gather(dim, index)?;
        if used.numel() == sizes.iter().product::<usize>() {
            return used.reshape(&sizes[..]);
        }
        let whole = zeros(&sizes, grad)?;
        if used.numel() > 0 {
            let mut corner = whole.clone();
            for dim in 0..whole.dim() {
                corner = corner.narrow(dim, 0, used.size(dim as i64)?)?;
            }
            corner.copy_(&used)?;
        }
        Ok(whole)
    });
}

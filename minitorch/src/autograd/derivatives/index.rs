//! The derivatives of joining and indexing. Reading and writing are each other's derivative.

use super::common::{unchanged, zeros};
use super::derive::derive_as_is;
use crate::Tensor;
use crate::autograd::recorder::Recorder;
use crate::layout::{Dims, wrap_dim};
use crate::ops::{IntList, Operators, aten};

pub(super) fn register(ops: &Operators) {
    derive_as_is(ops, aten::cat, |node, (tensors, dim)| {
        cat(node, tensors, dim)
    });
    register_reads(ops);
    register_writes(ops);
}

/// Gives `node` a formula for each of the `tensors` that were joined along `dim`, which may count
/// from the end. It saves no tensor.
///
/// Each gets its own stretch of the gradient. A tensor with no elements gets [`zeros`] of its own
/// sizes. From chapter 20 on, such a tensor may have the sizes `[0]`, whatever the others have.
/// For every other tensor `dim` is valid, since the call has succeeded, so `wrap_dim` cannot fail.
fn cat(node: &mut Recorder, tensors: &[Tensor], dim: i64) {
    // exercise: autograd/cat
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
    // end exercise
}

/// Gives derivatives, through `derive_as_is`, to four operators that read elements from elsewhere.
///
/// - `flip` takes `(x, dims)`, and reverses those dimensions. `dims.to_ints()` owns a copy of them.
/// - `cumsum` takes `(x, dim, dtype)`. Each element is the sum of those up to it along `dim`.
/// - `gather` takes `(x, dim, index)`. `scatter_add_(dim, index, values)` adds to the places that
///   it reads.
/// - `index` takes `(x, indices)`, with a list of tensors for [`Recorder::input_saving_all`].
///   `index_put_options_(indices, values).accumulate(true).call()` adds to the places that it reads.
///
/// An element that was read several times receives the sum of their gradients. None of the formulas
/// saves `x`.
fn register_reads(ops: &Operators) {
    // exercise: inplace/gather
    derive_as_is(ops, aten::flip, |node, (x, dims)| {
        let dims = dims.to_ints();
        node.input(x, [], move |grad, []| grad.flip(&dims[..]));
    });
    derive_as_is(ops, aten::cumsum, |node, (x, dim, _)| {
        node.input(x, [], move |grad, []| {
            grad.flip([dim])?.cumsum(dim)?.flip([dim])
        });
    });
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
    // end exercise
}

/// Gives derivatives, through `derive_as_is`, to the operators that write to chosen places of `x`.
///
/// - `scatter_` takes `(x, dim, index, src)`, and overwrites. `scatter_add_` takes the same, and
///   adds. [`scattered`] gives the formula for the `src` of both.
/// - `index_put_` takes `(x, indices, values, accumulate)`. It adds if `accumulate` is set, and
///   overwrites otherwise. `index(indices)` reads the places that it writes.
///
/// An element of `x` that was overwritten gets no gradient. A formula must not write to the gradient
/// that it is given: `scatter(dim, index, src)` and `index_put(indices, values)` return a new
/// tensor. `index_put` broadcasts its `values`, but `src` must be at least as large as `index`.
fn register_writes(ops: &Operators) {
    // exercise: inplace/scatter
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
    // end exercise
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

//! The derivatives of views and copies.

use super::common::{flat, part, unchanged};
use super::derive::{derive_as_is, derive_view};
use crate::autograd::canvas::{Canvas, Region};
use crate::autograd::recorder::Recorder;
use crate::layout::{Dims, wrap_dim};
use crate::ops::conjugate::resolved;
use crate::ops::{Operators, aten};
use crate::{MemoryFormat, Tensor};

pub(super) fn register(ops: &Operators) {
    derive_as_is(ops, aten::detach, |_, _| {});
    derive_as_is(ops, aten::to_copy, |node, (x, ..)| {
        node.input(x, [], unchanged)
    });
    derive_as_is(ops, aten::copy_, |node, (x, source)| {
        overwritten(node, x);
        node.input(source, [], unchanged);
    });
    derive_as_is(ops, aten::fill_, |node, (x, _)| overwritten(node, x));
    derive_as_is(ops, aten::uniform_, |node, (x, ..)| overwritten(node, x));
    derive_as_is(ops, aten::normal_, |node, (x, ..)| overwritten(node, x));

    derive_view(ops, aten::as_strided, |node, (x, ..)| {
        let part = Region::of(&node.result());
        let whole = Region::of(x);
        node.input(x, [], move |grad, []| {
            Canvas::new(grad, &part, &whole)?.read(&whole)
        });
    });
    derive_view(ops, aten::view_as_real, |node, x| {
        node.input(x, [], |grad, []| {
            let pairs = grad.deep_clone_with(MemoryFormat::Contiguous)?;
            pairs.view_as_complex()
        });
    });
    derive_view(ops, aten::view_as_complex, |node, x| {
        node.input(x, [], |grad, []| resolved(grad)?.view_as_real())
    });
    derive_view(ops, aten::conj_view, |node, x| {
        node.input(x, [], |grad, []| grad.conj_physical())
    });
    derive_view(ops, aten::neg_view, |node, x| {
        node.input(x, [], |grad, []| -grad)
    });
    derive_view(ops, aten::expand, |node, (x, _)| {
        node.input(x, [], unchanged)
    });
    derive_view(ops, aten::view, |node, (x, _)| reshaped(node, x));
    derive_view(ops, aten::squeeze_dim, |node, (x, _)| reshaped(node, x));
    derive_view(ops, aten::unsqueeze, |node, (x, _)| reshaped(node, x));
    derive_view(ops, aten::transpose, |node, (x, a, b)| {
        node.input(x, [], move |grad, []| grad.transpose(a, b));
    });
    derive_view(ops, aten::permute, |node, (x, dims)| {
        permuted(node, x, dims)
    });
    derive_view(ops, aten::select, |node, (x, dim, index)| {
        part(node, x, move |x| x.select(dim, index))
    });
    derive_view(ops, aten::slice, |node, (x, dim, start, end, step)| {
        part(node, x, move |x| x.slice_with(dim, start, end, step));
    });
}

/// Gives `node` the formula for `x.permute(dims)`. It saves no tensor.
///
/// `dims` may count from the end. `wrap_dim(dim, dims.len())` counts from the start, and cannot
/// fail here, since the call has succeeded.
fn permuted(node: &mut Recorder, x: &Tensor, dims: &[i64]) {
    // exercise: autograd/permute
    let mut inverse = vec![0; dims.len()];
    for (place, &dim) in dims.iter().enumerate() {
        let dim = wrap_dim(dim, dims.len()).expect("the call has succeeded");
        inverse[dim] = place;
    }
    node.input(x, [], move |grad, []| grad.permute(&inverse));
    // end exercise
}

/// What a tensor held before it was overwritten has no effect on anything after.
fn overwritten(node: &mut Recorder, x: &Tensor) {
    node.input(x, [], flat);
}

fn reshaped(node: &mut Recorder, x: &Tensor) {
    let sizes = Dims::from_slice(x.sizes());
    node.input(x, [], move |grad, []| grad.reshape(&sizes[..]));
}

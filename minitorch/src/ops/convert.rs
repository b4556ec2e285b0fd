//! Operators that copy a tensor into a new one. All come down to `copy_`.

use super::{Operators, aten};
use crate::dispatch::KeySet;

pub fn register(ops: &Operators) {
    ops.implement(
        aten::to_copy,
        KeySet::BACKENDS,
        |(x, dtype, device, format)| x.empty_like_with(dtype, device, format)?.copy_(x),
    );
    ops.compose(aten::deep_clone, |(x, format)| {
        x.to_copy_with(None, None, format)
    });
    ops.compose(aten::contiguous, |(x, format)| {
        if x.layout().is_contiguous_in(format) {
            Ok(x.clone())
        } else {
            x.deep_clone_with(format)
        }
    });
    ops.compose(aten::to_dtype, |(x, dtype)| {
        if x.dtype() == dtype {
            Ok(x.clone())
        } else {
            x.to_copy_with(dtype, None, None)
        }
    });
    ops.compose(aten::to_device, |(x, device)| {
        if x.device() == device {
            Ok(x.clone())
        } else {
            x.to_copy_with(None, device, None)
        }
    });
}

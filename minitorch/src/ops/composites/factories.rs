//! More ways to make a tensor.

use smallvec::smallvec;

use crate::dispatch::KeySet;
use crate::ops::table::Signature;
use crate::ops::{Operators, aten};
use crate::{Device, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::new_empty, |(x, size, dtype, device)| {
        let dtype = dtype.unwrap_or(x.dtype());
        let device = device.unwrap_or(x.device());
        Tensor::empty_with(size, dtype, device, None)
    });
    ops.compose(aten::new_full, |(x, size, value, dtype, device)| {
        x.new_empty_with(size, dtype, device)?.fill_(value)
    });
    ops.compose(aten::new_zeros, |(x, size, dtype, device)| {
        x.new_full_with(size, 0, dtype, device)
    });
    ops.compose(aten::new_ones, |(x, size, dtype, device)| {
        x.new_full_with(size, 1, dtype, device)
    });
    ops.compose(aten::rand_like, |(x, dtype, device, format)| {
        x.empty_like_with(dtype, device, format)?.uniform_()
    });
    ops.compose(aten::randn_like, |(x, dtype, device, format)| {
        x.empty_like_with(dtype, device, format)?.normal_()
    });

    // The elements of `empty` are unspecified, so those that `out` has already will do.
    let empty_out = aten::empty::OUT.expect("the table gives `empty` an `out` variant");
    ops.register(empty_out, KeySet::BACKENDS, |call| {
        let (size, dtype, device, format) = aten::empty::unpack(call.args)?;
        let out: &Tensor = call.arg(4)?;
        let dtype = dtype.unwrap_or(out.dtype());
        ensure!(
            dtype == out.dtype(),
            Runtime,
            "`dtype` is {dtype}, but the output is {}.\nLeave `dtype` out.",
            out.dtype()
        );
        let device = device.unwrap_or(out.device());
        let wanted = Tensor::empty_with(size, dtype, Device::Meta, format)?;
        out.check_fits(wanted.sizes(), dtype, device)?;
        Ok(smallvec![out.clone()])
    });
    ops.compose(aten::normal, |(mean, std, size, dtype, device)| {
        Tensor::empty_with(size, dtype, device, None)?.normal_with_(mean, std)
    });
    ops.compose(aten::arange_from_zero, |(end, dtype, device)| {
        Tensor::arange_with(0, end, 1, dtype, device)
    });
    ops.compose(aten::randint_from_zero, |(high, size, dtype, device)| {
        Tensor::randint_with(0, high, size, dtype, device)
    });
}

//! More overloads of the chapters' operators.

use super::steps::only_number;
use crate::dispatch::KeySet;
use crate::dtype::{Category, category};
use crate::ops::{Operators, aten};
use crate::{Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    ops.implement(aten::filled, KeySet::BACKENDS, |(x, value)| {
        x.full_like(value)
    });
    ops.compose(aten::any_dim, |(x, dim, keepdim)| {
        x.any_dims_with([dim], keepdim)
    });
    ops.compose(aten::scatter_combining, |(x, dim, index, src, reduce)| {
        scatter_combining(x, dim, index, src, reduce)
    });
    ops.compose(
        aten::scatter_value_combining,
        |(x, dim, index, value, reduce)| {
            let src = x.new_full((), value)?.expand(index.sizes())?;
            scatter_combining(x, dim, index, &src, reduce)
        },
    );
    register_with_tensors(ops);
    register_with_numbers(ops);
}

fn register_with_tensors(ops: &Operators) {
    ops.compose(aten::narrow_from, |(x, dim, start, length)| {
        ensure!(
            category(start.dtype()) == Category::Integer,
            Runtime,
            "`start` is {}.\nExpected an integer.",
            start.dtype()
        );
        x.narrow(dim, only_number(start)?.to::<i64>(), length)
    });
    ops.compose(
        aten::linspace_between,
        |(start, end, steps, dtype, device)| {
            Tensor::linspace_with(only_number(start)?, only_number(end)?, steps, dtype, device)
        },
    );
    ops.compose(aten::linspace_from, |(start, end, steps, dtype, device)| {
        Tensor::linspace_with(only_number(start)?, end, steps, dtype, device)
    });
    ops.compose(aten::linspace_to, |(start, end, steps, dtype, device)| {
        Tensor::linspace_with(start, only_number(end)?, steps, dtype, device)
    });
}

fn register_with_numbers(ops: &Operators) {
    ops.compose(aten::add_scalar, |(x, y, alpha)| x.add_with(y, alpha));
    ops.compose(aten::sub_scalar, |(x, y, alpha)| x.sub_with(y, alpha));
    ops.compose(aten::mul_scalar, |(x, y)| x.mul(y));
    ops.compose(aten::div_scalar, |(x, y)| x.div(y));
    ops.compose(aten::remainder_scalar, |(x, y)| x.remainder(y));
    ops.compose(aten::eq_scalar, |(x, y)| x.eq(y));
    ops.compose(aten::ne_scalar, |(x, y)| x.ne(y));
    ops.compose(aten::lt_scalar, |(x, y)| x.lt(y));
    ops.compose(aten::le_scalar, |(x, y)| x.le(y));
    ops.compose(aten::gt_scalar, |(x, y)| x.gt(y));
    ops.compose(aten::ge_scalar, |(x, y)| x.ge(y));
    ops.compose(aten::bitwise_and_scalar, |(x, y)| x.bitwise_and(y));
    ops.compose(aten::bitwise_or_scalar, |(x, y)| x.bitwise_or(y));
    ops.compose(aten::bitwise_xor_scalar, |(x, y)| x.bitwise_xor(y));
    ops.compose(aten::div_scalar_rounded, |(x, y, mode)| {
        x.div_rounded(y, mode)
    });
    ops.compose(aten::pow_scalar, |(x, y)| x.pow(y));
    ops.compose(aten::scalar_pow, |(x, y)| Tensor::wrapped_number(x)?.pow(y));
}

fn scatter_combining(
    x: &Tensor,
    dim: i64,
    index: &Tensor,
    src: &Tensor,
    reduce: &str,
) -> Result<Tensor> {
    match reduce {
        "add" => x.scatter_add(dim, index, src),
        "multiply" => x.scatter_reduce(dim, index, src, "prod"),
        _ => bail!(
            Runtime,
            "`reduce` is {reduce:?}.\nExpected \"add\" or \"multiply\"; `scatter_reduce` has more."
        ),
    }
}

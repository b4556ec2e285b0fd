//! Vector norms, and the older overloads of `var` and `std`.

use crate::dispatch::KeySet;
use crate::dtype::{Category, category, promote_types};
use crate::ops::reduce::reduced_count;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Scalar, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.implement(
        aten::norm,
        KeySet::BACKENDS,
        |(x, order, dims, keepdim, dtype)| {
            let dtype = dtype.unwrap_or(x.dtype());
            check_dtypes(x.dtype(), dtype)?;
            // The square of a `float16` overflows from 256 on, and that of a small one is 0.
            let wide = x.to_dtype(dtype.compute_type())?;
            let norm = norm(&wide, real_order(order)?, dims, keepdim)?;
            if category(dtype) == Category::Complex {
                return Ok(norm);
            }
            norm.to_dtype(dtype)
        },
    );

    ops.compose(aten::var_unbiased, |(x, unbiased)| {
        x.var_options().correction(i64::from(unbiased)).call()
    });
    ops.compose(aten::std_unbiased, |(x, unbiased)| {
        x.std_options().correction(i64::from(unbiased)).call()
    });
    ops.compose(aten::var_dims_unbiased, |(x, dims, unbiased, keepdim)| {
        x.var_with(dims.unwrap_or_default(), i64::from(unbiased), keepdim)
    });
    ops.compose(aten::std_dims_unbiased, |(x, dims, unbiased, keepdim)| {
        x.std_with(dims.unwrap_or_default(), i64::from(unbiased), keepdim)
    });
}

fn check_dtypes(input: DType, asked: DType) -> Result<()> {
    ensure!(
        category(input) >= Category::Float,
        Runtime,
        "it is not defined for {input}.\nConvert to a floating-point dtype with `to_dtype`."
    );
    ensure!(
        category(asked) == category(input) && promote_types(input, asked) == asked,
        Runtime,
        "cannot compute the norm of {input} numbers in {asked}.\n\
         Expected a `dtype` of the same kind, and at least as wide."
    );
    Ok(())
}

fn real_order(order: Scalar) -> Result<f64> {
    ensure!(
        !matches!(order, Scalar::Complex(_)),
        Runtime,
        "`ord` is {order}.\nExpected a real number."
    );
    Ok(order.to())
}

fn norm(x: &Tensor, order: f64, dims: &[i64], keepdim: bool) -> Result<Tensor> {
    let count = reduced_count(x, dims)?;
    ensure!(
        count > 0 || (0.0..f64::INFINITY).contains(&order),
        Runtime,
        "a norm of order {order} needs elements, but the sizes are {:?}.\n\
         Expected a size of at least 1 in each dimension that is reduced.",
        x.sizes()
    );
    // The usual case can save a pass, because squaring removes the signs.
    if order == 2.0 && count != 1 && category(x.dtype()) == Category::Float {
        return x.square()?.sum_dims_with(dims, keepdim, None)?.sqrt();
    }
    let magnitudes = x.abs()?;
    let sum = |x: &Tensor| x.sum_dims_with(dims, keepdim, magnitudes.dtype());
    match order {
        0.0 => sum(&magnitudes.ne(0)?),
        f64::INFINITY => magnitudes.amax_with(dims, keepdim),
        f64::NEG_INFINITY => magnitudes.amin_with(dims, keepdim),
        // One element is its own norm, even if its power would overflow.
        _ if order == 1.0 || count == 1 => sum(&magnitudes),
        _ => sum(&magnitudes.pow(order)?)?.pow(1.0 / order),
    }
}

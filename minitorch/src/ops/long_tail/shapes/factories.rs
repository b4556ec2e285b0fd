//! More ways to make a tensor: with chosen strides, in powers, or as a window function.

use std::f64::consts::TAU;

use crate::dtype::{Category, category, checked};
use crate::layout::{Dims, Layout};
use crate::ops::create::to_sizes;
use crate::ops::long_tail::steps::only_number;
use crate::ops::{Operators, aten};
use crate::{DType, Device, Result, Scalar, Tensor, ensure};

/// The last two arguments of a factory.
type Options = (Option<DType>, Option<Device>);

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::scalar_tensor, |(value, dtype, device)| {
        Tensor::empty_with((), dtype, device, None)?.fill_(value)
    });
    ops.compose(aten::empty_strided, |(size, stride, dtype, device)| {
        empty_strided(size, stride, (dtype, device))
    });
    ops.compose(
        aten::new_empty_strided,
        |(x, size, stride, dtype, device)| {
            let options = (dtype.or(Some(x.dtype())), device.or(Some(x.device())));
            empty_strided(size, stride, options)
        },
    );
    ops.compose(aten::empty_permuted, |(size, order, dtype, device)| {
        empty_permuted(size, order, (dtype, device))
    });
    register_logspace(ops);
    register_windows(ops);
}

fn register_logspace(ops: &Operators) {
    ops.compose(
        aten::logspace,
        |(start, end, steps, base, dtype, device)| {
            logspace([start, end], steps, base, (dtype, device))
        },
    );
    ops.compose(aten::logspace_between, |args| {
        let (start, end, steps, base, dtype, device) = args;
        logspace(
            [only_number(start)?, only_number(end)?],
            steps,
            base,
            (dtype, device),
        )
    });
    ops.compose(aten::logspace_from, |args| {
        let (start, end, steps, base, dtype, device) = args;
        logspace([only_number(start)?, end], steps, base, (dtype, device))
    });
    ops.compose(aten::logspace_to, |args| {
        let (start, end, steps, base, dtype, device) = args;
        logspace([start, only_number(end)?], steps, base, (dtype, device))
    });
}

fn register_windows(ops: &Operators) {
    ops.compose(aten::bartlett_window, |(len, periodic, dtype, device)| {
        window(len, periodic, (dtype, device), |t| {
            1.0_f64 - ((t * 2.0)? - 1.0)?.abs()?
        })
    });
    ops.compose(aten::blackman_window, |(len, periodic, dtype, device)| {
        window(len, periodic, (dtype, device), |t| {
            cosine_sum(t, &[0.42, -0.5, 0.08])
        })
    });
    ops.compose(aten::hann_window, |(len, periodic, dtype, device)| {
        window(len, periodic, (dtype, device), |t| {
            cosine_sum(t, &[0.5, -0.5])
        })
    });
    ops.compose(
        aten::kaiser_window,
        |(len, periodic, beta, dtype, device)| {
            window(len, periodic, (dtype, device), |t| {
                let semicircle = ((t - t.square())?.sqrt()? * 2)?;
                (semicircle * beta)?.i0()? / t.new_full((), beta)?.i0()
            })
        },
    );
    ops.compose(aten::hamming_window, |args| {
        let (len, periodic, alpha, beta, dtype, device) = args;
        window(len, periodic, (dtype, device), |t| {
            cosine_sum(t, &[alpha, -beta])
        })
    });
}

fn allocate(layout: Layout, (dtype, device): Options) -> Result<Tensor> {
    let dtype = dtype.unwrap_or(DType::F32);
    Tensor::allocate(layout, dtype, device.unwrap_or_default())
}

fn empty_strided(size: &[i64], stride: &[i64], options: Options) -> Result<Tensor> {
    allocate(
        Layout::new(&to_sizes(size)?, &to_sizes(stride)?, 0)?,
        options,
    )
}

fn empty_permuted(size: &[i64], order: &[i64], options: Options) -> Result<Tensor> {
    let sizes = to_sizes(size)?;
    let mut sorted = order.to_vec();
    sorted.sort_unstable();
    ensure!(
        sorted.into_iter().eq(0..sizes.len() as i64),
        Runtime,
        "{order:?} is no order of the dimensions of {size:?}.\n\
         Expected each dimension once, and none that is negative."
    );
    let in_memory: Dims = order.iter().map(|&dim| sizes[dim as usize]).collect();
    let mut back: Dims = (0..sizes.len()).collect();
    back.sort_by_key(|&place| order[place]);
    allocate(Layout::contiguous(&in_memory)?.reordered(&back), options)
}

fn logspace(ends: [Scalar; 2], steps: i64, base: f64, (dtype, device): Options) -> Result<Tensor> {
    let is_complex = ends.iter().any(|end| matches!(end, Scalar::Complex(_)));
    let dtype = dtype.unwrap_or(if is_complex { DType::C64 } else { DType::F32 });
    let [mut start, mut end] = ends;
    // As in PyTorch, the ends lose their fractions first if the dtype is an integer.
    if steps > 1 && category(dtype) == Category::Integer {
        start = checked(start, dtype)?;
        end = checked(end, dtype)?;
    }
    let wide = match category(dtype) {
        Category::Complex => DType::C128,
        _ => DType::F64,
    };
    let exponents = Tensor::linspace_with(start, end, steps, wide, device)?;
    let powers = exponents.new_full((), base)?.pow(&exponents)?;
    powers.to_dtype(dtype)
}

/// Samples `shape`, a function of the position in the window, which goes from 0 to 1.
fn window(
    len: i64,
    periodic: bool,
    (dtype, device): Options,
    shape: impl Fn(&Tensor) -> Result<Tensor>,
) -> Result<Tensor> {
    let dtype = dtype.unwrap_or(DType::F32);
    ensure!(
        category(dtype) >= Category::Float,
        Runtime,
        "a window cannot be {dtype}.\nExpected a floating-point dtype."
    );
    if len <= 1 {
        return Tensor::ones_with([len], dtype, device);
    }
    let period = if periodic { len } else { len - 1 };
    let counts = Tensor::arange_with(0, len, 1, DType::F64, device)?;
    shape(&(counts / period)?)?.to_dtype(dtype)
}

/// Adds up `weights[k] * cos(2π k t)`.
fn cosine_sum(t: &Tensor, weights: &[f64]) -> Result<Tensor> {
    let mut sum = t.zeros_like()?;
    for (k, &weight) in weights.iter().enumerate() {
        sum = sum.add_with((t * (TAU * k as f64))?.cos(), weight)?;
    }
    Ok(sum)
}

//! The operators behind `interpolate`. Despite their names, they shrink too.

use super::operands::{output_sizes, size_names};
use super::resize::{Filter, Resize};
use crate::ops::layers::operands::{check_floating, finished, widened};
use crate::ops::memory_format::suggested_format;
use crate::ops::{Operators, aten};
use crate::{DType, Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators) {
    register_nearest(ops);
    register_smooth(ops);
}

fn register_nearest(ops: &Operators) {
    use Filter::{Nearest, NearestExact};

    ops.compose(aten::upsample_nearest1d, |(x, size, l)| {
        upsample(x, size, &[l], Nearest, false)
    });
    ops.compose(aten::upsample_nearest2d, |(x, size, h, w)| {
        upsample(x, size, &[h, w], Nearest, false)
    });
    ops.compose(aten::upsample_nearest3d, |(x, size, d, h, w)| {
        upsample(x, size, &[d, h, w], Nearest, false)
    });
    ops.compose(aten::_upsample_nearest_exact1d, |(x, size, l)| {
        upsample(x, size, &[l], NearestExact, false)
    });
    ops.compose(aten::_upsample_nearest_exact2d, |(x, size, h, w)| {
        upsample(x, size, &[h, w], NearestExact, false)
    });
    ops.compose(aten::_upsample_nearest_exact3d, |(x, size, d, h, w)| {
        upsample(x, size, &[d, h, w], NearestExact, false)
    });

    ops.compose(aten::upsample_nearest1d_vec, nearest_vec(1, Nearest));
    ops.compose(aten::upsample_nearest2d_vec, nearest_vec(2, Nearest));
    ops.compose(aten::upsample_nearest3d_vec, nearest_vec(3, Nearest));
    let exact_vec = |rank| nearest_vec(rank, NearestExact);
    ops.compose(aten::_upsample_nearest_exact1d_vec, exact_vec(1));
    ops.compose(aten::_upsample_nearest_exact2d_vec, exact_vec(2));
    ops.compose(aten::_upsample_nearest_exact3d_vec, exact_vec(3));
}

fn register_smooth(ops: &Operators) {
    use Filter::{AntialiasedCubic, AntialiasedLinear, Cubic, Linear};

    ops.compose(aten::upsample_linear1d, |(x, size, align, l)| {
        upsample(x, size, &[l], Linear, align)
    });
    ops.compose(aten::upsample_bilinear2d, |(x, size, align, h, w)| {
        upsample(x, size, &[h, w], Linear, align)
    });
    ops.compose(aten::upsample_trilinear3d, |(x, size, align, d, h, w)| {
        upsample(x, size, &[d, h, w], Linear, align)
    });
    ops.compose(aten::upsample_bicubic2d, |(x, size, align, h, w)| {
        upsample(x, size, &[h, w], Cubic, align)
    });
    ops.compose(aten::_upsample_bilinear2d_aa, |(x, size, align, h, w)| {
        upsample(x, size, &[h, w], AntialiasedLinear, align)
    });
    ops.compose(aten::_upsample_bicubic2d_aa, |(x, size, align, h, w)| {
        upsample(x, size, &[h, w], AntialiasedCubic, align)
    });

    ops.compose(aten::upsample_linear1d_vec, vec(1, Linear));
    ops.compose(aten::upsample_bilinear2d_vec, vec(2, Linear));
    ops.compose(aten::upsample_trilinear3d_vec, vec(3, Linear));
    ops.compose(aten::upsample_bicubic2d_vec, vec(2, Cubic));
    ops.compose(aten::_upsample_bilinear2d_aa_vec, vec(2, AntialiasedLinear));
    ops.compose(aten::_upsample_bicubic2d_aa_vec, vec(2, AntialiasedCubic));
}

type NearestVecArguments<'a> = (&'a Tensor, Option<&'a [i64]>, Option<&'a [f64]>);
type VecArguments<'a> = (&'a Tensor, Option<&'a [i64]>, bool, Option<&'a [f64]>);

/// Like [`vec`], for an overload that has no `align_corners`.
fn nearest_vec(rank: usize, filter: Filter) -> impl Fn(NearestVecArguments) -> Result<Tensor> {
    move |(x, size, factors)| vec(rank, filter)((x, size, false, factors))
}

/// Returns the kernel of a `.vec` overload, which takes either the sizes or the factors.
fn vec(rank: usize, filter: Filter) -> impl Fn(VecArguments) -> Result<Tensor> {
    move |(x, size, align_corners, factors)| match (size, factors) {
        (Some(size), None) => upsample(x, size, &[None; 3][..rank], filter, align_corners),
        (None, Some(factors)) if factors.len() == rank => {
            check_batch(x, rank)?;
            let scaled = |(&size, factor): (&usize, &f64)| (size as f64 * factor) as i64;
            let size = Vec::from_iter(x.sizes()[2..].iter().zip(factors).map(scaled));
            let scales = Vec::from_iter(factors.iter().copied().map(Some));
            upsample(x, &size, &scales, filter, align_corners)
        }
        _ => bail!(
            Runtime,
            "output_size is {size:?}, and scale_factors is {factors:?}.\n\
             Expected one of the two, with a number for each of {rank} dimensions."
        ),
    }
}

fn upsample(
    x: &Tensor,
    size: &[i64],
    scales: &[Option<f64>],
    filter: Filter,
    align_corners: bool,
) -> Result<Tensor> {
    let rank = scales.len();
    check_batch(x, rank)?;
    ensure!(
        size.iter().all(|size| (1..i64::MAX).contains(size)),
        Runtime,
        "the new sizes are {size:?}.\nExpected positive, finite sizes."
    );
    let new_sizes = output_sizes(size, rank)?;
    let only_copies = matches!(filter, Filter::Nearest | Filter::NearestExact);
    let is_bytes = x.dtype() == DType::U8 && (only_copies || rank == 2);
    if !is_bytes {
        check_floating(x.dtype())?;
    }
    let mut y = match (is_bytes, only_copies) {
        (true, true) => x.clone(),
        (true, false) => x.to_dtype(DType::F32)?,
        (false, _) => widened(x)?,
    };
    for dim in (0..rank).rev() {
        let resize = Resize {
            x: &y,
            dim: dim + 2,
            new_size: new_sizes[dim],
            scale: scales[dim],
            align_corners,
        };
        y = resize.apply(filter)?;
        if is_bytes && !only_copies {
            // As in Pillow and PyTorch, the image between the two steps is one of bytes too.
            y = (y + 0.5)?.floor()?.clamp_with(0, 255)?;
        }
    }
    if y.is(x) {
        return x.deep_clone_with(suggested_format(x));
    }
    finished(y, x.dtype(), suggested_format(x))
}

fn check_batch(x: &Tensor, rank: usize) -> Result<()> {
    ensure!(
        x.dim() == rank + 2 && !x.sizes()[1..].contains(&0),
        Runtime,
        "the input has sizes {:?}.\nExpected [n, c, {}], where only n may be 0.",
        x.sizes(),
        size_names(rank)
    );
    Ok(())
}

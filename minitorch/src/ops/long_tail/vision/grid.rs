//! Reading images and volumes at any places, and the grid of places for an affine map.

use super::filters::{Tap, cubic_taps, linear_taps};
use super::operands::size_names;
use crate::ops::create::to_sizes;
use crate::ops::layers::operands::{check_floating, check_matches, finished, widened};
use crate::ops::table::Signature;
use crate::ops::{Int, Operators, aten};
use crate::{DType, MemoryFormat, Result, Tensor, bail, ensure};

type Arguments<'a> = <aten::grid_sampler as Signature>::Args<'a>;

pub(super) fn register(ops: &Operators) {
    ops.compose(aten::grid_sampler, |args| {
        let rank = if args.0.dim() == 5 { 3 } else { 2 };
        sample(rank, args)
    });
    ops.compose(aten::grid_sampler_2d, |args| sample(2, args));
    ops.compose(aten::grid_sampler_3d, |args| sample(3, args));
    ops.compose(aten::affine_grid_generator, affine_grid);
}

#[derive(Clone, Copy)]
enum Interpolation {
    Linear,
    Nearest,
    Cubic,
}

/// What lies outside the image.
#[derive(Clone, Copy)]
enum Padding {
    Zeros,
    Border,
    Reflection,
}

/// One of the elements that the sample at each place is made of. Each tensor is `[n, 1, places]`.
struct Neighbor {
    /// It is in range even where the element is outside.
    index: Tensor,
    is_inside: Tensor,
    weight: Tensor,
}

fn sample(rank: usize, (x, grid, mode, padding, align_corners): Arguments) -> Result<Tensor> {
    check_operands(x, grid, rank)?;
    let (interpolation, padding) = modes(mode, padding, rank)?;
    let coordinates = widened(grid)?.flatten_with(1, rank)?.unsqueeze(1)?;
    let mut neighbors = Vec::new();
    for (dim, &size) in x.sizes()[2..].iter().enumerate() {
        let axis = Axis {
            size: size as f64,
            padding,
            align_corners,
        };
        // A grid has x before y, and a tensor has its width last.
        let along = axis.neighbors(&coordinates.select(3, rank - 1 - dim)?, interpolation)?;
        neighbors = match dim {
            0 => along,
            _ => combined(&neighbors, &along, size)?,
        };
    }

    let planes = widened(x)?.flatten_with(2, -1)?;
    let flat_sizes = [x.size(0)?, x.size(1)?, coordinates.size(2)?];
    let mut sum = planes.new_zeros(flat_sizes)?;
    for neighbor in neighbors {
        let elements = planes.gather(2, &neighbor.index.expand(flat_sizes)?)?;
        sum = sum.addcmul(&elements.r#where(&neighbor.is_inside, 0)?, &neighbor.weight)?;
    }
    let sizes = [&x.sizes()[..2], &grid.sizes()[1..=rank]].concat();
    finished(sum.reshape(&sizes)?, x.dtype(), MemoryFormat::Contiguous)
}

/// Pairs each neighbour in the dimensions so far with each in the next, which has this `size`.
fn combined(outer: &[Neighbor], inner: &[Neighbor], size: usize) -> Result<Vec<Neighbor>> {
    let mut pairs = Vec::new();
    for first in outer {
        for second in inner {
            pairs.push(Neighbor {
                index: (&first.index * size.to_i64() + &second.index)?,
                is_inside: first.is_inside.logical_and(&second.is_inside)?,
                weight: (&first.weight * &second.weight)?,
            });
        }
    }
    Ok(pairs)
}

/// One dimension of the image.
struct Axis {
    size: f64,
    padding: Padding,
    /// Whether -1 and 1 are the centres of the end elements, and not their outer edges.
    align_corners: bool,
}

impl Axis {
    fn neighbors(&self, coordinates: &Tensor, mode: Interpolation) -> Result<Vec<Neighbor>> {
        let positions = ((coordinates + 1.0)? * (self.length() / 2.0))?;
        let positions = (positions + self.start())?;
        let taps = match mode {
            Interpolation::Linear => linear_taps(&self.folded(&positions)?)?,
            Interpolation::Nearest => {
                let position = self.folded(&positions)?.round()?;
                // The weight is always 1. It is made from the grid, which so gets a gradient of 0.
                let everywhere = position.new_ones_options(()).dtype(DType::Bool).call()?;
                let weight = position.masked_fill(&everywhere, 1)?;
                vec![Tap { position, weight }]
            }
            Interpolation::Cubic => {
                let mut taps = cubic_taps(&positions)?;
                for tap in &mut taps {
                    tap.position = self.folded(&tap.position)?;
                }
                taps
            }
        };
        let mut neighbors = Vec::new();
        for Tap { position, weight } in taps {
            let is_inside = position.ge(0)?.logical_and(&position.lt(self.size)?)?;
            let inside = position.detach()?.r#where(&is_inside, 0)?;
            neighbors.push(Neighbor {
                index: inside.to_dtype(DType::I64)?,
                is_inside,
                weight,
            });
        }
        Ok(neighbors)
    }

    /// Returns the position of the coordinate -1.
    fn start(&self) -> f64 {
        if self.align_corners { 0.0 } else { -0.5 }
    }

    /// Returns the distance from the coordinate -1 to 1.
    fn length(&self) -> f64 {
        self.size - f64::from(self.align_corners)
    }

    /// Moves the positions that are outside the image to those that the padding copies.
    fn folded(&self, positions: &Tensor) -> Result<Tensor> {
        match self.padding {
            Padding::Zeros => Ok(positions.clone()),
            Padding::Reflection if self.length() > 0.0 => {
                let period = 2.0 * self.length();
                let phase = (positions - self.start())?.abs()?.remainder(period)?;
                let reflected = phase.minimum(&(period - &phase)?)?;
                self.clipped(&(reflected + self.start())?)
            }
            Padding::Border | Padding::Reflection => self.clipped(positions),
        }
    }

    /// Unlike `clamp`, this gives a position on a bound no gradient, and turns NaN into 0.
    fn clipped(&self, positions: &Tensor) -> Result<Tensor> {
        let last = self.size - 1.0;
        positions
            .r#where(&positions.gt(0)?, 0)?
            .masked_fill(&positions.ge(last)?, last)
    }
}

fn modes(interpolation: i64, padding: i64, rank: usize) -> Result<(Interpolation, Padding)> {
    let interpolation = match interpolation {
        0 => Interpolation::Linear,
        1 => Interpolation::Nearest,
        2 if rank == 2 => Interpolation::Cubic,
        _ => bail!(
            Runtime,
            "interpolation_mode is {interpolation}.\n\
             Expected 0 (bilinear), 1 (nearest) or, only for 4-d input, 2 (bicubic)."
        ),
    };
    let padding = match padding {
        0 => Padding::Zeros,
        1 => Padding::Border,
        2 => Padding::Reflection,
        _ => bail!(
            Runtime,
            "padding_mode is {padding}.\nExpected 0 (zeros), 1 (border) or 2 (reflection)."
        ),
    };
    Ok((interpolation, padding))
}

fn check_operands(x: &Tensor, grid: &Tensor, rank: usize) -> Result<()> {
    let names = size_names(rank);
    ensure!(
        x.dim() == rank + 2 && !x.sizes()[2..].contains(&0),
        Runtime,
        "the input has sizes {:?}.\nExpected [n, c, {names}], where only n and c may be 0.",
        x.sizes()
    );
    let count = x.size(0)?;
    ensure!(
        grid.dim() == x.dim() && grid.size(0)? == count && grid.size(-1)? == rank,
        Runtime,
        "the grid has sizes {:?}.\nExpected [{count}, {names}, {rank}], for any {names}.",
        grid.sizes()
    );
    check_floating(x.dtype())?;
    check_matches("grid", grid, x)
}

fn affine_grid((theta, size, align_corners): (&Tensor, &[i64], bool)) -> Result<Tensor> {
    let sizes = to_sizes(size)?;
    let rank = sizes.len().saturating_sub(2);
    ensure!(
        matches!(rank, 2 | 3) && theta.sizes() == [sizes[0], rank, rank + 1],
        Runtime,
        "theta has sizes {:?}, and size is {size:?}.\n\
         Expected [n, 2, 3] and [n, c, h, w], or [n, 3, 4] and [n, c, d, h, w].",
        theta.sizes()
    );
    check_floating(theta.dtype())?;
    let matrices = widened(theta)?;
    // Each column of the matrices, as `[n, 1, ..., 1, rank]`.
    let column_sizes = [&sizes[..1], &[1; 3][..rank], &[rank]].concat();
    let column = |number: usize| matrices.select(2, number)?.reshape(&column_sizes);
    let mut grid = column(rank)?;
    for (number, &count) in sizes[2..].iter().rev().enumerate() {
        let half = if align_corners && count > 1 {
            1.0
        } else {
            1.0 - 1.0 / count.max(1) as f64
        };
        let coordinates = Tensor::linspace_options(-half, half, count)
            .dtype(matrices.dtype())
            .device(theta.device())
            .call()?;
        let along = [&[count], &[1; 3][..=number]].concat();
        grid = grid.addcmul(&coordinates.view(&along)?, &column(number)?)?;
    }
    finished(grid, theta.dtype(), MemoryFormat::Contiguous)
}

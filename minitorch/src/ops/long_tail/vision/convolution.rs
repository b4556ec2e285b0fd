//! `convolution` and its gradients, as matrix products.
//!
//! A convolution multiplies its filters by the columns of some *images*, and gives feature *maps*.
//! A transposed convolution goes the other way, from maps to images. So each is the other's gradient,
//! and three products serve both.

use minitorch_kernels::work::Slide;

use super::columns::{from_columns, to_columns};
use super::operands::{aligned, if_wanted, spatial_sizes};
use super::window::{Window, counts, per_dimension};
use crate::dispatch::{Key, KeySet};
use crate::ops::layers::operands::{check_matches, check_sizes, finished, widened};
use crate::ops::memory_format::suggested_format;
use crate::ops::{Int, IntList, Operators, aten};
use crate::registry::operators;
use crate::{DType, Device, MemoryFormat, Result, Tensor, ensure};

pub(super) fn register(ops: &Operators) {
    ops.implement(aten::convolution, KeySet::BACKENDS, |args| {
        let (x, weight, bias, stride, padding, dilation, transposed, output_padding, groups) = args;
        let steps = [stride, padding, dilation, output_padding];
        let layer = Convolution::new(x, weight, steps, transposed, groups)?;
        if let Some(bias) = bias {
            check_sizes("bias", bias, &layer.output_sizes()[1..2])?;
            check_matches("bias", bias, x)?;
        }
        let mut y = layer.apply(&widened(x)?, &widened(weight)?, transposed)?;
        if let Some(bias) = bias {
            y = (&y + aligned(bias, &y, 1)?)?;
        }
        finished(y, x.dtype(), layer.format)
    });
    ops.compose(aten::convolution_backward, |args| {
        let (grad, x, weight, _, stride, padding, dilation, transposed, extra, groups, mask) = args;
        let steps = [stride, padding, dilation, extra];
        Convolution::new(x, weight, steps, transposed, groups)?.gradients(grad, x, weight, mask)
    });
}

/// Returns whether the back end of `device` overrides `convolution`. Then `conv2d` calls it too.
pub(crate) fn has_own_convolution(device: Device) -> bool {
    let convolution = operators().operator(aten::convolution);
    convolution.has_kernel_for(Key::backend(device))
}

/// The geometry of a call whose operands have been checked.
struct Convolution {
    /// Over the images.
    slides: Vec<Slide>,
    image_sizes: Vec<usize>,
    map_sizes: Vec<usize>,
    groups: usize,
    transposed: bool,
    format: MemoryFormat,
}

impl Convolution {
    fn new(
        x: &Tensor,
        weight: &Tensor,
        [stride, padding, dilation, output_padding]: [&[i64]; 4],
        transposed: bool,
        groups: i64,
    ) -> Result<Self> {
        check_operands(x, weight, transposed, groups)?;
        let groups = groups as usize;
        let rank = x.dim() - 2;
        let given = spatial_sizes(x, rank)?;
        let kernel = weight.sizes()[2..].to_ints();
        let window = Window::new(rank, [&kernel[..], stride, padding, dilation])?;
        let image = if transposed {
            transposed_sizes(given, &window, output_padding)?
        } else {
            given.to_vec()
        };
        let slides = window.over(&image)?;
        let map = if transposed {
            given.to_vec()
        } else {
            counts(&slides)
        };
        let count = x.size(0)?;
        let format = match suggested_format(x) {
            MemoryFormat::Contiguous if count > 0 => suggested_format(weight),
            format => format,
        };
        Ok(Self {
            slides,
            image_sizes: [vec![count, weight.size(1)? * groups], image].concat(),
            map_sizes: [vec![count, weight.size(0)?], map].concat(),
            groups,
            transposed,
            format,
        })
    }

    fn output_sizes(&self) -> &[usize] {
        if self.transposed {
            &self.image_sizes
        } else {
            &self.map_sizes
        }
    }

    /// Goes from images to maps or, if `transposed`, from maps to images.
    fn apply(&self, x: &Tensor, weight: &Tensor, transposed: bool) -> Result<Tensor> {
        let filters = weight.reshape([self.groups, weight.size(0)? / self.groups, self.depth()])?;
        if transposed {
            let columns = filters.transpose(1, 2)?.bmm(&self.map_matrices(x)?)?;
            let planes = self.image_sizes[0] * self.image_sizes[1];
            return from_columns(&self.by_example(&columns)?, planes, &self.slides)?
                .view(&self.image_sizes);
        }
        let products = filters.bmm(&self.image_matrices(x)?)?;
        let sizes = [&self.map_sizes[..2], &counts(&self.slides)].concat();
        resized(
            &self.by_example(&products)?.reshape(&sizes)?,
            &self.map_sizes[2..],
        )
    }

    fn gradients(
        &self,
        grad: &Tensor,
        x: &Tensor,
        weight: &Tensor,
        [wants_input, wants_weight, wants_bias]: [bool; 3],
    ) -> Result<(Tensor, Tensor, Tensor)> {
        check_sizes("grad_output", grad, self.output_sizes())?;
        check_matches("gradient", grad, x)?;
        let grad = widened(grad)?;
        let grad_input = if_wanted(wants_input, x, || {
            let gradient = self.apply(&grad, &widened(weight)?.conj()?, !self.transposed)?;
            finished(gradient, x.dtype(), self.format)
        })?;
        let grad_weight = if_wanted(wants_weight, x, || {
            let input = widened(x)?.conj()?;
            let (images, maps) = if self.transposed {
                (&grad, &input)
            } else {
                (&input, &grad)
            };
            let columns = self.image_matrices(images)?;
            let gradient = self.map_matrices(maps)?.bmm(&columns.transpose(1, 2)?)?;
            finished(gradient.view(weight.sizes())?, x.dtype(), self.format)
        })?;
        let grad_bias = if_wanted(wants_bias, x, || {
            let others = Vec::from_iter((0..x.dim()).filter(|&dim| dim != 1));
            grad.sum_dims(&others)?.to_dtype(x.dtype())
        })?;
        Ok((grad_input, grad_weight, grad_bias))
    }

    /// Returns the number of elements in one filter.
    fn depth(&self) -> usize {
        let taps: usize = self.slides.iter().map(|slide| slide.kernel).product();
        self.image_sizes[1] / self.groups * taps
    }

    /// Returns the number of windows on one image. Too many to count are too many to allocate.
    fn places(&self) -> usize {
        let counts = counts(&self.slides);
        counts.into_iter().fold(1, usize::saturating_mul)
    }

    /// Returns a matrix for each group, with a column for each window of each image.
    fn image_matrices(&self, images: &Tensor) -> Result<Tensor> {
        self.by_group(&to_columns(images, &self.slides)?, self.depth())
    }

    /// Returns a matrix for each group, with a row for each of its filters.
    fn map_matrices(&self, maps: &Tensor) -> Result<Tensor> {
        let maps = resized(maps, &counts(&self.slides))?;
        self.by_group(&maps, self.map_sizes[1] / self.groups)
    }

    /// Turns `[n, groups * rows, places]` into `[groups, rows, n * places]`.
    fn by_group(&self, x: &Tensor, rows: usize) -> Result<Tensor> {
        x.reshape([self.image_sizes[0], self.groups, rows, self.places()])?
            .permute([1, 2, 0, 3])?
            .flatten_with(2, 3)
    }

    /// Undoes `by_group`.
    fn by_example(&self, matrices: &Tensor) -> Result<Tensor> {
        let rows = self.groups * matrices.size(1)?;
        matrices
            .reshape([rows, self.image_sizes[0], self.places()])?
            .transpose(0, 1)
    }
}

/// Pads or cuts the ends of `maps` to `sizes`.
///
/// An `output_padding` as large as the stride makes room for windows that the maps have nothing for.
fn resized(maps: &Tensor, sizes: &[usize]) -> Result<Tensor> {
    if maps.sizes().ends_with(sizes) {
        return Ok(maps.clone());
    }
    let mut pad = Vec::new();
    for (new, old) in sizes.iter().rev().zip(maps.sizes().iter().rev()) {
        pad.extend([0, new.to_i64() - old.to_i64()]);
    }
    maps.constant_pad_nd(&pad)
}

/// Returns the sizes of the images that a transposed convolution makes from maps of these `sizes`.
fn transposed_sizes(sizes: &[usize], window: &Window, extra: &[i64]) -> Result<Vec<usize>> {
    let extra = per_dimension("output_padding", extra, sizes.len(), 0)?;
    let mut image = Vec::new();
    for (dim, &size) in sizes.iter().enumerate() {
        ensure!(
            extra[dim] < window.stride[dim].max(window.dilation[dim]),
            Runtime,
            "output_padding is {extra:?}, with stride {:?} and dilation {:?}.\n\
             Expected it to be smaller than one of the two.",
            window.stride,
            window.dilation
        );
        let last_start = (size - 1).saturating_mul(window.stride[dim]);
        let padded = last_start.saturating_add(window.span(dim) + extra[dim]);
        ensure!(
            padded > 2 * window.padding[dim] && padded <= isize::MAX as usize,
            Runtime,
            "padding {:?} is to be cut from both ends of {padded} elements.\n\
             Expected at least 1 to remain, and fewer than 2^63.",
            window.padding
        );
        image.push(padded - 2 * window.padding[dim]);
    }
    Ok(image)
}

fn check_operands(x: &Tensor, weight: &Tensor, transposed: bool, groups: i64) -> Result<()> {
    ensure!(
        (3..=5).contains(&weight.dim()) && x.dim() == weight.dim(),
        Runtime,
        "the input has sizes {:?}, and the weight {:?}.\n\
         Expected both to have 3, 4 or 5 dimensions.",
        x.sizes(),
        weight.sizes()
    );
    let channels = x.size(1)?;
    ensure!(
        groups > 0 && channels.is_multiple_of(groups as usize),
        Runtime,
        "cannot divide {channels} channels into {groups} groups.\nExpected a divisor of {channels}."
    );
    let inputs = channels / groups as usize;
    let first = weight.size(0)?;
    let (fits, expected) = if transposed {
        (first == channels, format!("{channels}, out / {groups}"))
    } else {
        (weight.size(1)? == inputs, format!("out, {inputs}"))
    };
    ensure!(
        fits && first.is_multiple_of(groups as usize) && weight.numel() > 0,
        Runtime,
        "the weight has sizes {:?}, for {channels} channels with groups={groups}.\n\
         Expected [{expected}, ...], where out is a multiple of {groups} and no size is 0.",
        weight.sizes()
    );
    ensure!(
        x.dtype() != DType::Bool,
        NotImplemented,
        "it is not defined for bool.\nConvert with `to_dtype`."
    );
    check_matches("weight", weight, x)
}

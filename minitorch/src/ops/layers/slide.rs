//! From a layer's arguments to the geometry of its windows, which convolution and pooling share.

use minitorch_kernels::work::{Slide, Windows};

use crate::{Result, Tensor, bail, ensure};

/// How a window moves, along the height and along the width.
pub(super) struct Motion<'a> {
    pub kernel: &'a [i64],
    pub stride: &'a [i64],
    pub padding: &'a [i64],
    pub dilation: &'a [i64],
    /// Whether a last window may hang over the edge of the padding.
    ceil_mode: bool,
}

impl<'a> Motion<'a> {
    /// Takes the arguments of `im2col`, in their order. No window hangs over the edge.
    pub fn new(
        kernel: &'a [i64],
        dilation: &'a [i64],
        padding: &'a [i64],
        stride: &'a [i64],
    ) -> Self {
        Self {
            kernel,
            stride,
            padding,
            dilation,
            ceil_mode: false,
        }
    }

    /// Applies a pool's default for the stride, and its limit on the padding.
    pub fn of_a_pool(mut self, ceil_mode: bool) -> Result<Self> {
        let kernel = pair("kernel_size", self.kernel, 1)?;
        let padding = pair("padding", self.padding, 0)?;
        ensure!(
            padding[0] <= kernel[0] / 2 && padding[1] <= kernel[1] / 2,
            Runtime,
            "padding {:?} is too wide for kernel_size {:?}.\nExpected at most half the kernel.",
            self.padding,
            self.kernel
        );
        if self.stride.is_empty() {
            self.stride = self.kernel;
        }
        self.ceil_mode = ceil_mode;
        Ok(self)
    }

    /// Returns the slides along the last two of `sizes`, a height and a width.
    pub fn over(&self, sizes: &[usize]) -> Result<[Slide; 2]> {
        let image = &sizes[sizes.len() - 2..];
        let kernel = pair("kernel_size", self.kernel, 1)?;
        let stride = pair("stride", self.stride, 1)?;
        let padding = pair("padding", self.padding, 0)?;
        let dilation = pair("dilation", self.dilation, 1)?;
        let slides = [0, 1].map(|i| {
            let slide = Slide {
                size: image[i],
                count: 0,
                kernel: kernel[i],
                stride: stride[i],
                padding: padding[i],
                dilation: dilation[i],
            };
            counted(slide, self.ceil_mode)
        });
        ensure!(
            slides.iter().all(|slide| slide.count > 0),
            Runtime,
            "a window that spans {:?} does not fit into {image:?} with padding {padding:?}.\n\
             Use a smaller kernel or dilation, or more padding.",
            slides.map(|slide| slide.span())
        );
        Ok(slides)
    }
}

/// Fills in how many windows there are.
pub(crate) fn counted(slide: Slide, ceil_mode: bool) -> Slide {
    let overhang = if ceil_mode { slide.stride - 1 } else { 0 };
    let length = slide.size + 2 * slide.padding + overhang;
    let mut count = match length.checked_sub(slide.span()) {
        Some(room) => room / slide.stride + 1,
        None => 0,
    };
    if ceil_mode {
        // No window starts past the last real element.
        count = count.min((slide.size + slide.padding).div_ceil(slide.stride));
    }
    Slide { count, ..slide }
}

/// Reads an argument that has a number for the height and one for the width, or one for both.
pub(super) fn pair(name: &str, numbers: &[i64], least: i64) -> Result<[usize; 2]> {
    const LIMIT: i64 = Windows::LIMIT as i64;
    match *numbers {
        [both] => pair(name, &[both, both], least),
        [height, width] if numbers.iter().all(|n| (least..=LIMIT).contains(n)) => {
            Ok([height as usize, width as usize])
        }
        _ => bail!(
            Runtime,
            "{name} is {numbers:?}.\nExpected one or two numbers from {least} to {LIMIT}."
        ),
    }
}

pub(super) fn check_images(sizes: &[usize]) -> Result<()> {
    ensure!(
        matches!(sizes, [_, c, h, w] | [c, h, w] if ![c, h, w].contains(&&0)),
        Runtime,
        "the input has sizes {sizes:?}.\nExpected [n, c, h, w] or [c, h, w], where only n may be 0."
    );
    Ok(())
}

/// Applies `layer`, a function of a batch of images, to a batch or to a single image.
pub(super) fn on_images(
    x: &Tensor,
    layer: impl FnOnce(&Tensor) -> Result<Tensor>,
) -> Result<Tensor> {
    check_images(x.sizes())?;
    if x.dim() == 4 {
        layer(x)
    } else {
        layer(&x.unsqueeze(0)?)?.squeeze_dim(0)
    }
}

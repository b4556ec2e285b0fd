//! Printing a tensor as PyTorch does.

use std::fmt;

use super::Tensor;
use super::number_format::NumberFormat;
use crate::dtype::Complex64;
use crate::layout::{Dims, Layout};
use crate::{DType, Device, Result, Scalar};

const PREFIX: &str = "tensor(";
const LINE_WIDTH: usize = 80;
/// A tensor with more elements than this shows only the edges of each dimension.
const SUMMARY_THRESHOLD: usize = 1000;
const EDGE: usize = 3;

impl fmt::Display for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let elements = match self.numel() {
            _ if !self.has_data() => "...".to_owned(),
            0 => "[]".to_owned(),
            _ => write_elements(self).unwrap_or_else(|error| format!("<{error}>")),
        };
        let prefix = if self.is_fake() {
            "FakeTensor("
        } else {
            PREFIX
        };
        let mut text = format!("{prefix}{elements}");
        // PyTorch counts the elements' last line as two longer than it is.
        let mut used = text.lines().last().map_or(0, str::len) + 2;
        for suffix in suffixes(self) {
            if used + suffix.len() + 2 > LINE_WIDTH {
                text += &format!(",\n{:1$}{suffix}", "", prefix.len());
                used = prefix.len() + suffix.len();
            } else {
                text += &format!(", {suffix}");
                used += suffix.len() + 2;
            }
        }
        write!(f, "{text})")
    }
}

impl fmt::Debug for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Returns whatever the printed elements do not give away.
fn suffixes(tensor: &Tensor) -> Vec<String> {
    let device = tensor.device();
    let dtype = tensor.dtype();
    let shows_elements = tensor.has_data() && tensor.numel() > 0;
    let mut suffixes = Vec::new();
    if device != Device::Cpu {
        suffixes.push(format!("device='{device}'"));
    }
    if !tensor.has_data() || (!shows_elements && tensor.dim() != 1) {
        let sizes: Vec<_> = tensor.sizes().iter().map(usize::to_string).collect();
        let comma = if sizes.len() == 1 { "," } else { "" };
        suffixes.push(format!("size=({}{comma})", sizes.join(", ")));
    }
    let evident = shows_elements && matches!(dtype, DType::Bool | DType::I64 | DType::C64);
    if dtype != DType::F32 && !evident {
        suffixes.push(format!("dtype=torch.{dtype}"));
    }
    if let Some(slot) = tensor.autograd_slot().get() {
        suffixes.extend(slot.describe(tensor));
    }
    suffixes
}

fn write_elements(tensor: &Tensor) -> Result<String> {
    let summarise = tensor.numel() > SUMMARY_THRESHOLD;
    let values = if summarise {
        edges(tensor)?.to_scalars()?
    } else {
        tensor.to_scalars()?
    };
    let (cells, width) = match values.first() {
        Some(Scalar::Complex(_)) => complex_cells(&values),
        _ => real_cells(&values),
    };
    Ok(Nesting { summarise, width }.write(&cells, tensor.sizes(), PREFIX.len()))
}

/// Returns each number as text, and the width that they are padded to.
fn real_cells(values: &[Scalar]) -> (Vec<String>, usize) {
    let format = NumberFormat::new(values);
    let cells = values.iter().map(|&value| format.write(value)).collect();
    (cells, format.width)
}

/// Does what [`real_cells`] does. The real and the imaginary parts have a format each.
fn complex_cells(values: &[Scalar]) -> (Vec<String>, usize) {
    let mut real_parts = Vec::new();
    let mut imaginary_parts = Vec::new();
    for value in values {
        let value = value.to::<Complex64>();
        real_parts.push(value.re.into());
        imaginary_parts.push(value.im.into());
    }
    let (real_parts, real_width) = real_cells(&real_parts);
    let (imaginary_parts, imaginary_width) = real_cells(&imaginary_parts);
    let mut cells = Vec::new();
    for (real, imaginary) in real_parts.iter().zip(&imaginary_parts) {
        let imaginary = imaginary.trim_start();
        let sign = if imaginary.starts_with('-') { "" } else { "+" };
        cells.push(format!("{real}{sign}{imaginary}j"));
    }
    (cells, real_width + imaginary_width + 1)
}

/// Views the first and last few elements of each long dimension, by splitting it in two.
fn edges(tensor: &Tensor) -> Result<Tensor> {
    let mut sizes = Dims::new();
    let mut strides = Dims::new();
    for (&size, &stride) in tensor.sizes().iter().zip(tensor.strides()) {
        if size > 2 * EDGE {
            sizes.extend([2, EDGE]);
            strides.extend([(size - EDGE) * stride, stride]);
        } else {
            sizes.push(size);
            strides.push(stride);
        }
    }
    tensor.with_layout(Layout::new(&sizes, &strides, tensor.layout().offset())?)
}

/// Puts brackets, commas and line breaks around written numbers.
struct Nesting {
    summarise: bool,
    width: usize,
}

impl Nesting {
    fn write(&self, cells: &[String], sizes: &[usize], indent: usize) -> String {
        let Some((&size, inner)) = sizes.split_first() else {
            return cells.concat();
        };
        let elided = self.summarise && size > 2 * EDGE;
        let per_item = cells.len() / if elided { 2 * EDGE } else { size };
        let mut items: Vec<_> = cells
            .chunks(per_item)
            .map(|cells| self.write(cells, inner, indent + 1))
            .collect();
        if elided {
            let dots = if inner.is_empty() { " ..." } else { "..." };
            items.insert(EDGE, dots.to_owned());
        }
        if inner.is_empty() {
            let per_line = (LINE_WIDTH.saturating_sub(indent) / (self.width + 2)).max(1);
            items = items.chunks(per_line).map(|line| line.join(", ")).collect();
        }
        let separator = format!(
            ",{}{}",
            "\n".repeat(inner.len().max(1)),
            " ".repeat(indent + 1)
        );
        format!("[{}]", items.join(&separator))
    }
}

//! Printing a tensor as PyTorch does.

use std::fmt;

use super::Tensor;
use super::number_format::NumberFormat;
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
    let (device, dtype) = (tensor.device(), tensor.dtype());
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
    suffixes.extend(
        tensor
            .autograd_slot()
            .get()
            .and_then(|slot| slot.describe(tensor)),
    );
    suffixes
}

fn write_elements(tensor: &Tensor) -> Result<String> {
    let summarise = tensor.numel() > SUMMARY_THRESHOLD;
    let values = if summarise {
        edges(tensor)?
    } else {
        tensor.clone()
    }
    .to_scalars()?;
    let part = |pick: fn(Scalar) -> Scalar| values.iter().copied().map(pick).collect::<Vec<_>>();
    let (cells, width): (Vec<_>, _) = if let Some(Scalar::Complex(_)) = values.first() {
        let real = part(|value| value.to::<f64>().into());
        let imaginary = part(|value| value.to::<crate::dtype::Complex64>().im.into());
        let (left, right) = (NumberFormat::new(&real), NumberFormat::new(&imaginary));
        let cells = real.iter().zip(&imaginary).map(|(&re, &im)| {
            let im = right.write(im).trim_start().to_owned();
            format!(
                "{}{}{im}j",
                left.write(re),
                if im.starts_with('-') { "" } else { "+" }
            )
        });
        (cells.collect(), left.width + right.width + 1)
    } else {
        let format = NumberFormat::new(&values);
        (
            values.iter().map(|&value| format.write(value)).collect(),
            format.width,
        )
    };
    Ok(Nesting { summarise, width }.write(&cells, tensor.sizes(), PREFIX.len()))
}

/// Views the first and last few elements of each long dimension, by splitting it in two.
fn edges(tensor: &Tensor) -> Result<Tensor> {
    let (mut sizes, mut strides) = (Dims::new(), Dims::new());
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
            items.insert(
                EDGE,
                if inner.is_empty() { " ..." } else { "..." }.to_owned(),
            );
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

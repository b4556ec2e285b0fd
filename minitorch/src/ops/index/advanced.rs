//! Indexing several dimensions at once, by tensors of indices and by masks.
//!
//! A mask stands for the indices at which it holds. The indices of all the dimensions add up to one
//! offset into the storage, and a gather or a scatter along the storage does the rest.

use super::along::{check_devices, check_values};
use super::indices::checked;
use super::kernels::write_widened;
use super::{Kernels, is_mask};
use crate::dispatch::Key;
use crate::iterator::{Loops, check_overlap};
use crate::layout::{Dims, Layout, broadcast_sizes};
use crate::ops::{Operators, aten};
use crate::{DType, Device, Result, Tensor, bail, ensure};

pub(super) fn register(ops: &Operators, key: Key, kernels: Kernels) {
    ops.implement(aten::index, key, move |(x, indices)| {
        let selection = Selection::new(x, indices)?;
        let layout = selection.result_layout(x)?;
        let (table, offsets) = selection.lookup(x)?;
        let picked = kernels.read(&table, 0, &offsets)?.view(layout.sizes())?;
        if layout.is_contiguous() {
            return picked.with_layout(layout);
        }
        Tensor::allocate(layout, x.dtype(), x.device())?.copy_(&picked)
    });
    ops.implement(aten::index_put_, key, move |arguments| {
        index_put(kernels, arguments)
    });
    ops.implement(aten::nonzero, key, move |x| nonzero(kernels, x));
}

pub(super) fn register_composites(ops: &Operators) {
    ops.compose(aten::index_put, |(x, indices, values, accumulate)| {
        x.deep_clone()?.index_put_with_(indices, values, accumulate)
    });
}

fn index_put(
    kernels: Kernels,
    (x, indices, values, accumulate): (&Tensor, &[Tensor], &Tensor, bool),
) -> Result<Tensor> {
    check_values(x, values)?;
    check_overlap(x, &[values])?;
    if values.dim() > 0 || values.device() != Device::Cpu {
        check_devices(x, values)?;
    }
    // One value through one mask needs no list of positions, nor a wait to learn its length.
    if let [mask] = indices
        && values.dim() == 0
        && !accumulate
        && is_mask(mask)
        && mask.dim() > 0
        && x.sizes().starts_with(mask.sizes())
    {
        let mut sizes = Dims::from_slice(mask.sizes());
        sizes.resize(x.dim(), 1);
        let mask = beside(x, mask)?.to_dtype(DType::Bool)?;
        return x.copy_(&values.r#where(&mask.reshape(&sizes[..])?, x)?);
    }
    let selection = Selection::new(x, indices)?;
    let values = values.to_device(x.device())?.expand(&selection.sizes[..])?;
    write_widened(x, accumulate, |x| {
        let (table, offsets) = selection.lookup(x)?;
        let source = values.reshape(offsets.sizes())?;
        kernels.write(&table, 0, (&offsets, &source), accumulate)
    })
}

/// What a list of indices and masks picks.
struct Selection {
    /// The indices for each of the leading dimensions.
    indices: Vec<Tensor>,
    /// The sizes that they broadcast to.
    picks: Dims,
    /// Those, and then the sizes of the other dimensions.
    sizes: Dims,
}

impl Selection {
    fn new(x: &Tensor, given: &[Tensor]) -> Result<Self> {
        let mut indices = Vec::new();
        for index in given {
            let index = beside(x, index)?;
            let dim = indices.len().min(x.dim());
            match index.dtype() {
                DType::I64 | DType::I32 => indices.push(index),
                _ if is_mask(&index) => indices.extend(mask_indices(&index, x, dim)?),
                other => {
                    bail!(
                        Index,
                        "an index is {other}.\nExpected int64, int32 or a bool mask."
                    )
                }
            }
        }
        ensure!(
            (1..=x.dim()).contains(&indices.len()),
            Index,
            "got indices for {} dimensions of a tensor of sizes {:?}.\n\
             Expected at least one, and at most {}.",
            indices.len(),
            x.sizes(),
            x.dim()
        );
        let broadcast = |sizes: Dims, index: &Tensor| broadcast_sizes(&sizes, index.sizes());
        let Ok(picks) = indices.iter().try_fold(Dims::new(), broadcast) else {
            bail!(
                Index,
                "indices of sizes {:?} do not broadcast.\n\
                 They are read side by side. For every pairing, `unsqueeze` one of them.",
                Vec::from_iter(indices.iter().map(Tensor::sizes))
            );
        };
        let mut sizes = picks.clone();
        sizes.extend_from_slice(&x.sizes()[indices.len()..]);
        // This refuses sizes whose product overflows.
        Layout::contiguous(&sizes)?;
        Ok(Self {
            indices,
            picks,
            sizes,
        })
    }

    /// Returns `x` as a table with a row starting at each offset, and the offsets of the picks.
    fn lookup(&self, x: &Tensor) -> Result<(Tensor, Tensor)> {
        let leading = self.indices.len();
        let count = self.picks.iter().product();
        let mut offsets = Tensor::zeros_with(&self.picks[..], DType::I64, x.device())?;
        let mut rows = usize::from(count > 0);
        // If nothing is picked, no index is out of range.
        let used = if count > 0 { &self.indices[..] } else { &[] };
        for (dim, index) in used.iter().enumerate() {
            let size = x.sizes()[dim];
            let stride = x.strides()[dim];
            let index = checked(index, -(size as i64)..size as i64)?;
            let from_start = index.add_with(index.lt(0)?.to_dtype(DType::I64)?, size as i64)?;
            offsets = offsets.add_with_(from_start, stride as i64)?;
            rows += size.saturating_sub(1) * stride;
        }
        let row_sizes = &x.sizes()[leading..];
        let row_strides = &x.strides()[leading..];
        let before = |first, row: &[usize]| [&[first], row].concat();
        let table_strides = before(1, row_strides);
        let table = Layout::new(
            &before(rows, row_sizes),
            &table_strides,
            x.layout().offset(),
        )?;
        // Every element of a row shares its offset, by strides of 0.
        let repeating = before(1, &vec![0; row_sizes.len()]);
        let repeated = Layout::new(&before(count, row_sizes), &repeating, 0)?;
        Ok((x.with_layout(table)?, offsets.with_layout(repeated)?))
    }

    /// As in PyTorch, the result's dimensions lie in the order of those of `x` and of the indices.
    fn result_layout(&self, x: &Tensor) -> Result<Layout> {
        if self.sizes.contains(&0) {
            return Layout::contiguous(&self.sizes);
        }
        let ahead = self.picks.len();
        let row_strides = &x.strides()[self.indices.len()..];
        let mut loops = Loops {
            sizes: self.sizes.clone(),
            strides: Default::default(),
        };
        loops
            .strides
            .push([&vec![0; ahead], row_strides].concat().into());
        for index in &self.indices {
            let mut strides = Dims::from_slice(index.layout().expand(&self.picks)?.strides());
            strides.resize(self.sizes.len(), 0);
            loops.strides.push(strides);
        }
        Layout::new(&self.sizes, &loops.dense_strides(&loops.fastest_first()), 0)
    }
}

/// Indices on the CPU serve a tensor on any device.
fn beside(x: &Tensor, index: &Tensor) -> Result<Tensor> {
    if index.device() != Device::Cpu {
        check_devices(x, index)?;
    }
    index.to_device(x.device())
}

/// Returns indices for each of the dimensions of `x`, from `dim` on, that `mask` covers.
fn mask_indices(mask: &Tensor, x: &Tensor, dim: usize) -> Result<Vec<Tensor>> {
    ensure!(
        x.sizes()[dim..].starts_with(mask.sizes()),
        Index,
        "a mask of sizes {:?} does not match the sizes {:?} that it is to cover.\n\
         A mask is never broadcast; `expand` it, or use `where`.",
        mask.sizes(),
        &x.sizes()[dim..x.dim().min(dim + mask.dim())]
    );
    let positions = mask.nonzero()?;
    (0..mask.dim())
        .map(|dim| positions.select(1, dim))
        .collect()
}

fn nonzero(kernels: Kernels, x: &Tensor) -> Result<Tensor> {
    ensure!(
        x.has_data(),
        NotImplemented,
        "the size of the result depends on the elements, and a meta or fake tensor has none.\n\
         Use `where` or `masked_fill`, whose sizes are known."
    );
    let holds = x.to_dtype(DType::Bool)?.flatten()?;
    let count = holds.sum()?.to_vec::<i64>()?[0];
    // A running count gives each hit a slot of its own. The misses all go to a spare slot 0.
    let slots = (holds.cumsum(0) * &holds)?;
    let ones = Tensor::ones_with(holds.sizes(), DType::I64, x.device())?;
    let numbers = ones.cumsum(0)?.sub_(1)?;
    let hits = Tensor::empty_with([count + 1], DType::I64, x.device(), None)?;
    kernels.write(&hits, 0, (&slots, &numbers), false)?;

    let mut rest = hits.narrow(0, 1, count)?;
    let positions = Tensor::empty_with([x.dim() as i64, count], DType::I64, x.device(), None)?;
    if count == 0 {
        return positions.t();
    }
    for (dim, &size) in x.sizes().iter().enumerate().rev() {
        let along_dim = rest.remainder(size as i64)?;
        positions.select(0, dim)?.copy_(&along_dim)?;
        rest = rest.floor_divide(size as i64)?;
    }
    positions.t()
}

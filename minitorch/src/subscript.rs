//! Python's square brackets: reading and writing by slices, index tensors and masks.
//!
//! | Python | Rust |
//! |---|---|
//! | `x[1, :, 2:-1]` | `x.at(&subscript![1, .., 2..-1])` |
//! | `x[..., None, ::2]` | `x.at(&subscript![Ellipsis, NewAxis, every(2, ..)])` |
//! | `x[rows, :, mask] = 0` | `x.assign(&subscript![&rows, .., &mask], 0)` |
//!
//! Integers, ranges and new axes are applied first, and give a view. Tensors then pick from that
//! view, and give a copy. Their broadcast sizes replace the dimensions that they index if those are
//! neighbours, and otherwise go in front.

use std::ops::{Range, RangeFrom, RangeFull, RangeTo};

use crate::dtype::{Category, category};
use crate::ops::index::is_mask;
use crate::ops::{Int, TensorOrNumber};
use crate::{DType, Result, Tensor, ensure};

/// One of the entries between square brackets. Negative numbers count from the end.
///
/// ```
/// use minitorch::{Tensor, subscript};
///
/// let x = Tensor::from_slice(&[0_i64, 1, 2, 3, 4, 5], &[2, 3])?;
/// assert_eq!(x.at(&subscript![-1, 1..])?.to_vec::<i64>()?, [4, 5]);
///
/// x.assign(&subscript![&x.gt(3)?], 9)?;
/// assert_eq!(x.to_vec::<i64>()?, [0, 1, 2, 3, 9, 9]);
/// # Ok::<(), minitorch::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Index {
    /// One place, whose dimension goes.
    At(i64),
    /// `start:end:step`. Bounds beyond the edges are clamped.
    Slice {
        /// The first place, if not the very first.
        start: Option<i64>,
        /// The place after the last, if not the very last.
        end: Option<i64>,
        /// The distance from one to the next: at least 1.
        step: i64,
    },
    /// `...`: all of as many dimensions as the other entries leave.
    Ellipsis,
    /// `None`: a new dimension of size 1.
    NewAxis,
    /// Indices for one dimension, or a mask over as many as it has.
    Tensor(Tensor),
}

/// Makes an array of [`Index`](crate::subscript::Index)es from integers, ranges and tensors.
#[macro_export]
macro_rules! subscript {
    ($($entry:expr),* $(,)?) => {{
        #[allow(clippy::reversed_empty_ranges, reason = "a negative end counts from the back")]
        let entries = [$($crate::subscript::Index::from($entry)),*];
        entries
    }};
}

/// Takes every `step`-th place of a range: `every(2, 1..)` is Python's `1::2`.
pub fn every(step: impl Int, range: impl Bounds) -> Index {
    let [start, end] = range.start_and_end();
    Index::Slice {
        start,
        end,
        step: step.to_i64(),
    }
}

/// A range that leaves out its end, as Python's do: `a..b`, `a..`, `..b` or `..`.
pub trait Bounds {
    /// Returns the bounds that it has.
    fn start_and_end(self) -> [Option<i64>; 2];
}

macro_rules! ranges {
    ($($type:ty $(where $int:ident)?: |$range:pat_param| $bounds:expr;)+) => {$(
        impl<$($int: Int)?> Bounds for $type {
            fn start_and_end(self) -> [Option<i64>; 2] {
                let $range = self;
                $bounds
            }
        }

        impl<$($int: Int)?> From<$type> for Index {
            fn from(range: $type) -> Self {
                every(1, range)
            }
        }
    )+};
}

ranges! {
    Range<T> where T: |range| [Some(range.start.to_i64()), Some(range.end.to_i64())];
    RangeFrom<T> where T: |range| [Some(range.start.to_i64()), None];
    RangeTo<T> where T: |range| [None, Some(range.end.to_i64())];
    RangeFull: |_| [None, None];
}

impl<T: Int> From<T> for Index {
    fn from(place: T) -> Self {
        Self::At(place.to_i64())
    }
}

impl From<&Tensor> for Index {
    fn from(tensor: &Tensor) -> Self {
        Self::Tensor(tensor.clone())
    }
}

impl Index {
    /// Returns how many of a tensor's dimensions this entry stands for.
    fn dims(&self) -> usize {
        match self {
            Self::Ellipsis | Self::NewAxis => 0,
            Self::Tensor(mask) if is_mask(mask) => mask.dim(),
            _ => 1,
        }
    }
}

impl Tensor {
    /// Returns `self[subscript]`: a view, unless an entry is a tensor.
    pub fn at(&self, subscript: &[Index]) -> Result<Tensor> {
        let Plan {
            view,
            tensors,
            result_dim,
        } = Plan::new(self, subscript)?;
        if tensors.is_empty() {
            return Ok(view);
        }
        let picked = view.index(&tensors)?;
        if result_dim == 0 {
            return Ok(picked);
        }
        rotated(&picked, picked_dims(&tensors), result_dim)?.contiguous()
    }

    /// Does `self[subscript] = value`. The value is broadcast to the sizes of `self[subscript]`.
    pub fn assign(&self, subscript: &[Index], value: impl TensorOrNumber) -> Result<()> {
        let Plan {
            view,
            tensors,
            result_dim,
        } = Plan::new(self, subscript)?;
        let mut value = value.to_tensor()?.into_owned();
        if value.is_wrapped_number() {
            value = Tensor::full_options((), value.get(&[])?)
                .dtype(self.dtype())
                .call()?;
        }
        let indexed: usize = tensors
            .iter()
            .map(|tensor| Index::from(tensor).dims())
            .sum();
        let rank = view.dim() - indexed + picked_dims(&tensors);
        while value.dim() > rank && value.sizes()[0] == 1 {
            value = value.squeeze_dim(0)?;
        }
        if tensors.is_empty() {
            return view.copy_(&value).map(drop);
        }
        if result_dim > 0 && value.dim() > 0 {
            while value.dim() < rank {
                value = value.unsqueeze(0)?;
            }
            value = rotated(&value, result_dim, picked_dims(&tensors))?;
        }
        view.index_put_(&tensors, &value).map(drop)
    }
}

/// A subscript, cut down to what `index` takes.
struct Plan {
    /// What the entries other than tensors leave, with the dimensions of the tensors first.
    view: Tensor,
    tensors: Vec<Tensor>,
    /// Where in the result the dimensions that the tensors make belong.
    result_dim: usize,
}

impl Plan {
    fn new(x: &Tensor, subscript: &[Index]) -> Result<Self> {
        let named: usize = subscript.iter().map(Index::dims).sum();
        ensure!(
            named <= x.dim(),
            Index,
            "got indices for {named} dimensions of a tensor of sizes {:?}.\nExpected at most {}.",
            x.sizes(),
            x.dim()
        );
        let is_ellipsis = |entry: &&Index| matches!(entry, Index::Ellipsis);
        ensure!(
            subscript.iter().filter(is_ellipsis).count() <= 1,
            Index,
            "got more than one ellipsis, so neither's length is known.\nSpell one out with `..`."
        );
        let mut view = x.clone();
        let mut tensors = Vec::new();
        // The dimensions of `view` that `tensors` index.
        let mut indexed = Vec::new();
        let mut dim = 0;
        for entry in subscript {
            match entry {
                &Index::At(place) => view = view.select(dim, place)?,
                &Index::Slice { start, end, step } => {
                    view = view.slice_with(dim, start, end, step)?;
                    dim += 1;
                }
                Index::Ellipsis => dim += x.dim() - named,
                Index::NewAxis => {
                    view = view.unsqueeze(dim)?;
                    dim += 1;
                }
                Index::Tensor(place) if is_integer(place) => {
                    view = view.select(dim, place.item::<i64>()?)?;
                }
                // A mask of no dimensions keeps or drops a new one.
                Index::Tensor(mask) if entry.dims() == 0 => {
                    view = view.unsqueeze(dim)?;
                    tensors.push(mask.unsqueeze(0)?);
                    indexed.push(dim);
                    dim += 1;
                }
                Index::Tensor(tensor) => {
                    tensors.push(tensor.clone());
                    indexed.extend(dim..dim + entry.dims());
                    dim += entry.dims();
                }
            }
        }

        let mut result_dim = 0;
        if let Some(&first) = indexed.first() {
            let are_neighbours = indexed.windows(2).all(|pair| pair[1] == pair[0] + 1);
            if are_neighbours {
                result_dim = first;
            }
            let mut order = indexed.clone();
            order.extend((0..view.dim()).filter(|dim| !indexed.contains(dim)));
            if !order.is_sorted() {
                view = view.permute(&order)?;
            }
        }
        Ok(Self {
            view,
            tensors,
            result_dim,
        })
    }
}

/// As in PyTorch, a 0-d tensor of integers counts as the integer that it holds.
fn is_integer(index: &Tensor) -> bool {
    let holds_one = index.dim() == 0 && index.has_data();
    holds_one && category(index.dtype()) == Category::Integer && index.dtype() != DType::U8
}

/// Returns how many dimensions `tensors` make between them. A mask makes one.
fn picked_dims(tensors: &[Tensor]) -> usize {
    tensors
        .iter()
        .map(|index| if is_mask(index) { 1 } else { index.dim() })
        .max()
        .unwrap_or(0)
}

/// Moves the first `count` dimensions past the `past` that follow them.
fn rotated(x: &Tensor, count: usize, past: usize) -> Result<Tensor> {
    let mut order: Vec<usize> = (0..x.dim()).collect();
    order[..count + past].rotate_left(count);
    x.permute(&order)
}

//! Walking strided operands in tiles that fit the fastest cache.
//!
//! Nothing here is generic: elements are bytes with a dtype, so all this is compiled once.

use std::cell::{Cell, RefCell};

use super::MAX_INPUTS;
use super::convert::{Patch, copy_tile, fill_tile};
use super::functions::Function;
use super::operand::{Layout, Source};
use crate::cpu::simd::{Level, open_pages, stream};
use crate::element::DType;

/// The side of the square tiles in which a transposed operand is read.
const SIDE: usize = 32;

/// A copy needs no buffer, and in larger squares the processor can fetch ahead.
const COPY_SIDE: usize = 256;

/// The most elements in a tile that passes through a buffer.
const TILE: usize = SIDE * SIDE;

/// The most elements between two requests for the memory ahead.
const STRETCH: usize = 2048;

/// The fewest bytes that repay the wait at the end of a [`stream`].
const MIN_STREAM: usize = 2048;

/// Room for a tile of any compute type.
#[repr(align(64))]
struct Buffer([u8; TILE * DType::C128.size()]);

thread_local! {
    /// A buffer for each input, and one for the result. A call neither allocates nor clears them.
    static BUFFERS: RefCell<[Buffer; MAX_INPUTS + 1]> =
        const { RefCell::new([const { Buffer([0; _]) }; _]) };

    /// How many elements this thread's job has copied. Only a debug build counts them.
    static COPIED: Cell<usize> = const { Cell::new(0) };
}

/// Elementwise work for one thread.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub level: Level,
    /// None for a copy, which converts straight from its input to the output.
    pub function: Option<Function>,
    pub sources: &'a [Source<'a>],
    /// The output's.
    pub layout: Layout<'a>,
    /// Whether the operands are too large for the caches, and worth asking for ahead.
    pub is_large: bool,
    /// Whether to write the output past the caches.
    pub is_streamed: bool,
}

/// A rectangle of elements: columns run along dimension 0, and rows along dimension `across`.
struct Tile<'a> {
    across: usize,
    /// The index of its first element, with a number for each dimension.
    corner: &'a [usize],
    /// Its width and height.
    sizes: [usize; 2],
}

impl Tile<'_> {
    /// Returns the position of the tile's first byte in an operand.
    #[inline]
    fn start(&self, layout: Layout) -> usize {
        let steps = self
            .corner
            .iter()
            .zip(layout.strides)
            .map(|(index, stride)| index * stride);
        steps.sum::<usize>() * layout.dtype.size()
    }

    /// Describes the tile in an operand, given the operand's bytes from the tile's first on.
    #[inline]
    fn patch<Bytes>(&self, bytes: Bytes, layout: Layout) -> Patch<Bytes> {
        Patch {
            bytes,
            dtype: layout.dtype,
            strides: [layout.stride(0), layout.stride(self.across)],
        }
    }

    /// Describes the tile in a buffer, where its rows follow one another with no gaps.
    #[inline]
    fn dense_patch<Bytes>(&self, bytes: Bytes, dtype: DType) -> Patch<Bytes> {
        Patch {
            bytes,
            dtype,
            strides: [1, self.sizes[0]],
        }
    }

    /// Says whether an operand holds the tile as a plain slice of `dtype`.
    #[inline]
    fn is_slice(&self, layout: Layout, dtype: DType) -> bool {
        let [width, height] = self.sizes;
        layout.dtype == dtype
            && (width == 1 || layout.stride(0) == 1)
            && (height == 1 || layout.stride(self.across) == width)
    }
}

/// For each input's buffer, the start and sizes of the tile that it holds. A scalar or a broadcast
/// row is the same in one tile after another, and is fetched once.
type Held = [Option<(usize, [usize; 2])>; MAX_INPUTS];

impl Job<'_> {
    /// Calls [`run`](Self::run). A debug build also checks that no tile was copied twice, which the
    /// output of a copy cannot show.
    #[inline]
    pub fn run_checked(&self, sizes: &[usize], out: &mut [u8]) {
        self.run(sizes, out);
        if cfg!(debug_assertions) {
            let copied = COPIED.take();
            let count: usize = sizes.iter().product();
            assert!(
                copied <= count,
                "the tiles hold {copied} elements, but the sizes {sizes:?} have only {count}.\n\
                 `Job::run` must put each index in exactly one tile."
            );
        }
    }

    /// Does the work for every index below `sizes`, none of which is 0.
    ///
    /// [`tiling`](Self::tiling) returns a dimension `across`, which is never 0, and the largest
    /// tile: `width` indices of dimension 0, `height` of dimension `across`, and one of every other
    /// dimension. Each index must be in exactly one [`Tile`], so tiles at an edge are smaller.
    /// `sizes` may have fewer than two dimensions, and a missing one has size 1. Dimension 0 should
    /// move fastest.
    ///
    /// Pass each tile, and `out` from the tile's [`start`](Tile::start) in `self.layout` on, to
    /// [`copy`](Self::copy) if there is no `self.function`, and otherwise to
    /// [`compute`](Self::compute). That also takes this thread's [`BUFFERS`], and one [`Held`],
    /// which starts as its default and is kept from tile to tile.
    fn run(&self, sizes: &[usize], out: &mut [u8]) {
        // exercise: cpu-kernels/walk-tiles
        let size = |dim: usize| sizes.get(dim).copied().unwrap_or(1);
        let (across, [width, height]) = self.tiling(sizes);
        let mut corner = smallvec::SmallVec::<[usize; 8]>::from_elem(0, sizes.len().max(2));
        let mut held = Held::default();
        loop {
            let sizes = [
                width.min(size(0) - corner[0]),
                height.min(size(across) - corner[across]),
            ];
            let tile = Tile {
                across,
                corner: &corner,
                sizes,
            };
            let out = &mut out[tile.start(self.layout)..];
            match &self.function {
                Some(function) => BUFFERS.with_borrow_mut(|buffers| {
                    self.compute(function, &tile, out, buffers, &mut held);
                }),
                None => self.copy(&tile, out),
            }

            // Count on as an odometer does, a tile at a time in the two tiled dimensions.
            let mut dim = 0;
            loop {
                corner[dim] += match dim {
                    0 => width,
                    _ if dim == across => height,
                    _ => 1,
                };
                if corner[dim] < size(dim) {
                    break;
                }
                corner[dim] = 0;
                dim += 1;
                if dim == corner.len() {
                    return;
                }
            }
        }
        // end exercise
    }

    /// Chooses the dimension along which a tile's rows run, and the tiles' width and height.
    fn tiling(&self, sizes: &[usize]) -> (usize, [usize; 2]) {
        let is_slice = |layout: Layout| {
            let is_converted = self.function.is_some_and(|f| f.compute != layout.dtype);
            layout.stride(0) == 1 && !is_converted
        };
        // Whether every operand's rows can be used where they lie, with no buffer.
        let mut slices = is_slice(self.layout);
        for source in self.sources {
            let Source::Memory(_, layout) = *source else {
                slices &= self.function.is_none();
                continue;
            };
            let is_closer = |&dim: &usize| (1..layout.stride(0)).contains(&layout.stride(dim));
            let closer_dims = (1..sizes.len()).filter(is_closer);
            if let Some(dim) = closer_dims.min_by_key(|&dim| layout.stride(dim)) {
                // Transposed: in a square, both this input and the output use whole cache lines.
                let side = if self.function.is_some() {
                    SIDE
                } else {
                    COPY_SIDE
                };
                let width = sizes[0].min(side.max(side * side / sizes[dim]));
                return (dim, [width, side * side / width]);
            }
            slices &= is_slice(layout);
        }
        let joined = STRETCH.min(size_of::<Buffer>() / self.layout.dtype.size());
        match *sizes {
            [width, _, ..] if slices && width < joined && self.rows_join(width) => {
                (1, [width, joined / width])
            }
            [width, _, ..] if width < SIDE || !slices && width < TILE => (1, [width, TILE / width]),
            [width, ..] if slices && self.is_large && self.function.is_some() => {
                (1, [width.min(STRETCH), 1])
            }
            [width, ..] if slices => (1, [width, 1]),
            _ => (1, [TILE, 1]),
        }
    }

    /// Says whether several rows can be computed as one at no cost: in each operand they follow one
    /// another, or are one broadcast row, which is repeated in its buffer just once.
    fn rows_join(&self, width: usize) -> bool {
        let joins = |source: &Source| match source {
            Source::Memory(_, layout) => [0, width].contains(&layout.stride(1)),
            _ => true,
        };
        self.function.is_some() && self.layout.stride(1) == width && self.sources.iter().all(joins)
    }

    /// Converts one tile of the only input to the output, which starts at the tile's first byte.
    fn copy(&self, tile: &Tile, out: &mut [u8]) {
        if cfg!(debug_assertions) {
            COPIED.set(COPIED.get() + tile.sizes[0] * tile.sizes[1]);
        }
        let to = tile.patch(out, self.layout);
        match self.sources[0] {
            Source::Memory(bytes, layout) => {
                let from = tile.patch(&bytes[tile.start(layout)..], layout);
                copy_tile(self.level, from, to, tile.sizes);
            }
            Source::Scalar(&value) => fill_tile(self.level, value, to, tile.sizes),
            Source::Output => {}
        }
    }

    /// Applies `function` to one tile. `out` starts at the tile's first byte, and is laid out as
    /// `self.layout` says. The bytes of a [`Source::Memory`] start at the operand's first byte.
    ///
    /// `function.apply(inputs, to)` takes an array with a slice for each of `self.sources`, and
    /// empty slices after those. Each of these, like `to`, holds exactly the bytes of the tile's
    /// elements, row after row, in the dtype `function.compute`.
    ///
    /// - An input in memory that [is such a slice](Tile::is_slice) is used where it lies.
    /// - Any other input goes through its own one of `buffers`: a scalar by [`fill_tile`], and the
    ///   rest by [`copy_tile`]. A [`Source::Output`] is what `out` holds before the call.
    /// - If `out` is such a slice, the function writes to it. Otherwise the function writes to
    ///   `result`, and `copy_tile` takes the elements from there to `out`.
    ///
    /// Three things are only for speed, so add them last. Do not fill a buffer again if `held` says
    /// that it has this tile, unless it is the output's. If `self.is_large`, call [`open_pages`] on
    /// each slice that is used where it lies. If `self.is_streamed`, and `out` is a slice of at
    /// least [`MIN_STREAM`] bytes that fits in `result`, compute there and [`stream`] it to `out`.
    fn compute(
        &self,
        function: &Function,
        tile: &Tile,
        out: &mut [u8],
        [buffers @ .., Buffer(result)]: &mut [Buffer; MAX_INPUTS + 1],
        held: &mut Held,
    ) {
        // exercise: cpu-kernels/compute-tile
        let level = self.level;
        let dtype = function.compute;
        let sizes = tile.sizes;
        let nbytes = sizes[0] * sizes[1] * dtype.size();
        let mut inputs: [&[u8]; MAX_INPUTS] = [&[]; _];
        for (i, (source, Buffer(buffer))) in self.sources.iter().zip(buffers).enumerate() {
            let mut is_new = |start| held[i].replace((start, sizes)) != Some((start, sizes));
            let to = tile.dense_patch(&mut buffer[..], dtype);
            match *source {
                Source::Memory(bytes, layout) => {
                    let start = tile.start(layout);
                    if tile.is_slice(layout, dtype) {
                        inputs[i] = &bytes[start..start + nbytes];
                        if self.is_large {
                            open_pages(inputs[i]);
                        }
                        continue;
                    } else if is_new(start) {
                        copy_tile(level, tile.patch(&bytes[start..], layout), to, sizes);
                    }
                }
                Source::Scalar(&value) if is_new(0) => fill_tile(level, value, to, sizes),
                Source::Scalar(_) => {}
                Source::Output => copy_tile(level, tile.patch(out, self.layout), to, sizes),
            }
            inputs[i] = &buffer[..nbytes];
        }
        let is_slice = tile.is_slice(self.layout, dtype);
        if is_slice && self.is_streamed && (MIN_STREAM..=result.len()).contains(&nbytes) {
            function.apply(inputs, &mut result[..nbytes]);
            stream(&result[..nbytes], &mut out[..nbytes]);
        } else if is_slice {
            if self.is_large {
                open_pages(&out[..nbytes]);
            }
            function.apply(inputs, &mut out[..nbytes]);
        } else {
            function.apply(inputs, &mut result[..nbytes]);
            let from = tile.dense_patch(&result[..], dtype);
            copy_tile(level, from, tile.patch(out, self.layout), sizes);
        }
        // end exercise
    }
}

//! One pass of a reduction: its kernel, its grid and its argument.
//!
//! The input is `[outer, len, inner]`. The `len` elements that go into one result are a *line*. A
//! pass cuts each line into *chunks*, and leaves one state for each: `[outer, chunks, inner]`.

use bytemuck::{Pod, Zeroable};

use crate::Result;
use crate::cuda::kernel::source;
use crate::cuda::{DevicePointer, Grid, Kernel};

/// The kernel `$name`, which includes `pass.cuh` and the other headers.
macro_rules! kernel {
    ($file:literal $name:ident $(, $header:literal)*) => {
        Kernel::new(
            source!("reduce" / $file, "../map/halves.cuh", "ops.cuh", "pass.cuh" $(, $header)*),
            stringify!($name),
        )
    };
}

static ROWS: Kernel = kernel!("rows.cu" reduce_rows, "block.cuh", "fold.cuh");
static LINES: Kernel = kernel!("lines.cu" reduce_lines, "fold.cuh");
static COLUMNS: Kernel = kernel!("columns.cu" reduce_columns);

const MAX_THREADS: usize = 256;

/// A thread is worth starting for this many elements.
const FEWEST_PER_THREAD: usize = 8;

/// Vectors leave fewer blocks, so they pay only when there is enough to fill the GPU regardless.
const FEWEST_FOR_VECTORS: usize = 1 << 16;

/// With a block for each shorter row, starting blocks would take longer than reading.
const LONG_ROW: usize = 512;

/// The kernels' argument: the struct of `pass.cuh`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Pass {
    /// Elements in the first pass, and states in the others.
    pub input: DevicePointer,
    /// Results in the last pass, and states in the others.
    pub out: DevicePointer,
    /// The input's `[outer, len, inner]`.
    pub sizes: [u64; 3],
    /// The length of every chunk but the last.
    pub chunk_len: u64,
    /// How many chunks a line has. An empty line has one.
    pub chunks: u64,
    /// 1 in the first pass, and otherwise 0.
    pub is_first: u32,
    /// 1 in the last pass, and otherwise 0.
    pub is_last: u32,
}

/// A kernel that can do a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PassKernel {
    /// `rows.cu`: a whole block shares one contiguous line.
    Rows,
    /// `lines.cu`: a block takes several lines.
    Lines,
    /// `columns.cu`: a thread takes this many neighbouring lines, which one vector holds.
    Columns(usize),
}

/// How one pass uses its threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The kernel.
    pub kernel: PassKernel,
    /// How many threads share a chunk of one line: a power of two, up to 256.
    pub sharers: usize,
}

impl Shape {
    /// Returns the shape for lines of `len` elements that lie `inner` apart. One load can take
    /// `vector` neighbouring lines, which divides `inner`. It is 1 if vectors cannot be used.
    ///
    /// | If | The kernel is |
    /// |---|---|
    /// | `vector` is above 1, and `inner * len` at least `FEWEST_FOR_VECTORS` | `Columns(vector)` |
    /// | `inner` is 1, and `len` at least `LONG_ROW` | `Rows` |
    /// | Neither | `Lines` |
    ///
    /// There is a sharer for every `FEWEST_PER_THREAD` elements or part of that, rounded up to a
    /// power of two. An empty line has one sharer. The number is then lowered to these limits:
    ///
    /// - `Rows` has at most `MAX_THREADS`, and `Lines` with an `inner` of 1 at most 8.
    /// - Otherwise a block's `MAX_THREADS` are the sharers times the threads along x. Along x there
    ///   must be a thread for each of `inner` lines or, in `Columns`, for each vector of them. If
    ///   that is more than 32, then 32 are enough. Round that number up to a power of two.
    pub fn choose(len: usize, inner: usize, vector: usize) -> Self {
        // exercise: cuda-reduction/shape
        let leaving_room = |along_x: usize| MAX_THREADS / along_x.min(32).next_power_of_two();
        let (kernel, most) = if vector > 1 && inner * len >= FEWEST_FOR_VECTORS {
            (PassKernel::Columns(vector), leaving_room(inner / vector))
        } else if inner > 1 {
            (PassKernel::Lines, leaving_room(inner))
        } else if len < LONG_ROW {
            (PassKernel::Lines, 8)
        } else {
            (PassKernel::Rows, MAX_THREADS)
        };
        let wanted = len.div_ceil(FEWEST_PER_THREAD);
        let sharers = wanted.min(most).next_power_of_two();
        Self { kernel, sharers }
        // end exercise
    }

    /// Returns the grid for `pass`. Its blocks lie along x, and it has no dynamic shared memory.
    ///
    /// A block of `Rows` is the sharers of one line, along x. Any other block has `MAX_THREADS`
    /// threads. Its sharers lie along x if `inner` is 1, and otherwise along y, and each position
    /// along the other axis takes one line or, in `Columns`, one vector of lines. Each chunk has
    /// the fewest blocks that cover all `outer * inner` lines. More blocks than a grid can hold
    /// along x are an error, such as the one that `Grid::tiling` returns.
    pub fn grid(&self, pass: &Pass) -> Result<Grid> {
        // exercise: cuda-reduction/pass-grid
        let [outer, _, inner] = pass.sizes.map(|size| size as usize);
        let sharers = self.sharers;
        let others = MAX_THREADS / sharers;
        let (threads, lines) = match self.kernel {
            PassKernel::Rows => ([sharers, 1], 1),
            PassKernel::Lines if inner == 1 => ([sharers, others], others),
            PassKernel::Lines => ([others, sharers], others),
            PassKernel::Columns(vector) => ([others, sharers], others * vector),
        };
        let blocks = (outer * inner).div_ceil(lines) * pass.chunks as usize;
        Grid::tiling([blocks, 1], [1, 1], threads.map(|count| count as u32))
        // end exercise
    }

    /// Queues `pass` on the current device. `template` names the reduction in `ops.cuh`, its
    /// compute type, and the type of the input's elements.
    ///
    /// # Safety
    ///
    /// The kernel suits `pass`, whose pointers were taken for this launch. They lead to
    /// `[outer, len, inner]` elements or states, and to room for `[outer, chunks, inner]`.
    pub unsafe fn launch(&self, template: [&'static str; 3], pass: &Pass) -> Result<()> {
        let kernel = match self.kernel {
            PassKernel::Rows => &ROWS,
            PassKernel::Lines => &LINES,
            PassKernel::Columns(_) => &COLUMNS,
        };
        // SAFETY: each kernel takes one `Pass`, and the caller vouches for this one.
        unsafe { kernel.launch(&template, self.grid(pass)?, &[pass]) }
    }
}

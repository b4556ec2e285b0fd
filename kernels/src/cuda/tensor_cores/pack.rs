//! Making any factor fit for the rungs that read it in vectors.

use bytemuck::{Pod, Zeroable};

use crate::Result;
use crate::cuda::kernel::source;
use crate::cuda::{DeviceBuffer, DevicePointer, Grid, Kernel};
use crate::element::DType;
use crate::work::Matrix;

static PACK: Kernel = Kernel::new(source!("tensor_cores" / "pack.cu"), "pack_halves");

/// How many halves a vector holds.
const VECTOR: usize = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Packing {
    to: DevicePointer,
    from: DevicePointer,
    /// Of the matrices, of the lines of each, and of the elements of each of those.
    sizes: [u64; 3],
    strides: [u64; 3],
}

/// A batch of `[rows, k]` matrices in lines of whole, aligned vectors. If the last vector of a line
/// is not full, zeros fill it.
pub struct InVectors<'a> {
    /// Its `memory` holds the elements, unless there is a `copy`.
    layout: Matrix<&'a DeviceBuffer>,
    copy: Option<DeviceBuffer>,
    /// 0 if one matrix serves the whole batch.
    pub batch_stride: usize,
    /// Whether a line runs along k, and not across the rows.
    pub along_k: bool,
}

impl<'a> InVectors<'a> {
    /// Takes `x` as it lies if possible, or else queues a copy. It is on the current device, and
    /// its bounds have been checked.
    pub fn new(
        x: Matrix<&'a DeviceBuffer>,
        dtype: DType,
        [count, rows, k]: [usize; 3],
        batch_stride: usize,
    ) -> Result<Self> {
        let batch_stride = if count > 1 { batch_stride } else { 0 };
        let along_k = rows == 1 || x.col_stride <= x.row_stride;
        let (lines, length, by_line) = if along_k {
            (rows, k, x)
        } else {
            (k, rows, x.transposed())
        };
        let Matrix {
            row_stride: line_stride,
            col_stride: element_stride,
            ..
        } = by_line;
        let from = x.memory.pointer(dtype, x.offset)?;
        let fits = element_stride == 1
            && lines > 1
            && line_stride >= length
            && from.is_multiple_of(16)
            && [length, line_stride, batch_stride]
                .iter()
                .all(|step| step.is_multiple_of(VECTOR));
        if fits || [count, rows, k].contains(&0) {
            return Ok(Self {
                layout: x,
                copy: None,
                batch_stride,
                along_k,
            });
        }
        Self::packed(
            by_line,
            dtype,
            [count, lines, length],
            batch_stride,
            along_k,
        )
    }

    /// Queues a copy of `count` matrices, each of `lines` lines of `length` elements, by `pack.cu`.
    ///
    /// The rows of `by_line` are the lines of the first matrix, and no size is 0. If `batch_stride`
    /// is 0, one matrix serves the whole batch, and only that one is copied.
    ///
    /// The result's `layout` and `batch_stride` describe the new buffer in `copy`, although
    /// `layout.memory` stays the old buffer. The layout is of `[rows, k]`, so its rows are the
    /// lines if `along_k`, and otherwise its columns are. A size too large to allocate is an error.
    fn packed(
        by_line: Matrix<&'a DeviceBuffer>,
        dtype: DType,
        [count, lines, length]: [usize; 3],
        batch_stride: usize,
        along_k: bool,
    ) -> Result<Self> {
        // exercise: tensor-cores/repack
        let count = if batch_stride == 0 { 1 } else { count };
        let padded = length.next_multiple_of(VECTOR);
        let elements = count.saturating_mul(lines).saturating_mul(padded);
        let nbytes = elements.saturating_mul(dtype.size());
        let copy = DeviceBuffer::new(by_line.memory.device(), nbytes)?;
        let strides = [batch_stride, by_line.row_stride, by_line.col_stride];
        let packing = Packing {
            to: copy.pointer(dtype, 0)?,
            from: by_line.memory.pointer(dtype, by_line.offset)?,
            sizes: [count, lines, length].map(|size| size as u64),
            strides: strides.map(|stride| stride as u64),
        };
        // SAFETY: it takes one `Packing`. It reads the elements of `by_line`, and fills `copy`.
        unsafe { PACK.launch(&[], Grid::covering(elements / VECTOR, 256)?, &[&packing])? };
        let layout = Matrix {
            offset: 0,
            row_stride: padded,
            col_stride: 1,
            ..by_line
        };
        Ok(Self {
            layout: if along_k { layout } else { layout.transposed() },
            copy: Some(copy),
            batch_stride: if count > 1 { lines * padded } else { 0 },
            along_k,
        })
        // end exercise
    }

    pub fn matrix(&self) -> Matrix<&DeviceBuffer> {
        Matrix {
            memory: self.copy.as_ref().unwrap_or(self.layout.memory),
            ..self.layout
        }
    }
}

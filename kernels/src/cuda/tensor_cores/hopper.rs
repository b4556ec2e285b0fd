//! The launcher of `hopper.cu`, which describes each matrix to the copy engine.

use bytemuck::{Pod, Zeroable};

use crate::Result;
use crate::cuda::driver::gpu::tensor_map::TensorMap;
use crate::cuda::gemm::{DeviceMatrix, Product};
use crate::cuda::{Grid, Kernel, current_device, properties};

/// The copy engine's coordinates are `i32`s.
pub const DEPTH_LIMIT: usize = 1 << 31;

// As in `hopper.cu`.
const TILE_M: u32 = 128;
const TILE_N: u32 = 256;
const CLUSTER: u32 = 2;
const THREADS: u32 = 9 * 32;
/// The size of `Shared`: four stages, sixteen outboxes, and the barriers.
const SHARED_BYTES: u32 = (4 * 48 + 16 * 2 + 1) << 10;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Maps {
    a: TensorMap,
    b: TensorMap,
    c: TensorMap,
    count: u32,
    has_c: u32,
    /// Up to the struct's alignment in the kernel.
    padding: [u64; 7],
}

/// Queues `count` products, whose factors lie in vectors, on the current device.
pub fn launch(
    kernel: &Kernel,
    template: &[&'static str],
    product: Product,
    count: u32,
    [a_along_k, b_along_k]: [bool; 2],
) -> Result<()> {
    let device = current_device();
    let Product {
        a,
        b,
        c,
        k,
        m,
        n,
        accumulate,
    } = product;
    let map = |start, [length, lines]: [u64; 2], line_stride: u64, batch_stride: u64, box_lines| {
        let (count, step) = if batch_stride == 0 {
            (1, line_stride)
        } else {
            (count, batch_stride)
        };
        let sizes = [length, lines, count.into()];
        TensorMap::of_halves(device, start, sizes, [2 * line_stride, 2 * step], box_lines)
    };
    let factor = |x: DeviceMatrix, rows: u32, [row_stride, k_stride]: [u64; 2], along_k| {
        if along_k {
            map(x.data, [k, rows.into()], row_stride, x.batch_stride, 64)
        } else {
            map(x.data, [rows.into(), k], k_stride, x.batch_stride, 64)
        }
    };
    // Where the engine cannot write `c`, or its old value counts, the threads write it themselves.
    let has_c = accumulate == 0 && c.data.is_multiple_of(16) && c.row_stride.is_multiple_of(8);
    let maps = Maps {
        a: factor(a, m, [a.row_stride, a.col_stride], a_along_k)?,
        b: factor(b, n, [b.col_stride, b.row_stride], b_along_k)?,
        c: if has_c {
            let sizes = [n.into(), m.into()];
            map(c.data, sizes, c.row_stride, c.batch_stride, 16)?
        } else {
            TensorMap::zeroed()
        },
        count,
        has_c: has_c.into(),
        padding: [0; 7],
    };
    let tiles = count * m.div_ceil(CLUSTER * TILE_M) * n.div_ceil(TILE_N);
    let clusters = tiles.min(properties(device)?.multiprocessors as u32 / CLUSTER);
    let grid = Grid {
        blocks: [clusters * CLUSTER, 1, 1],
        threads: [THREADS, 1, 1],
        shared_bytes: SHARED_BYTES,
    };
    // SAFETY: these are its two parameters, and both describe matrices whose bounds were checked.
    unsafe { kernel.launch(template, grid, &[&maps, &product]) }
}

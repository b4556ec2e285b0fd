//! The launcher of `sort.cu`.

use bytemuck::{Pod, Zeroable};

use super::THREADS;
use crate::Result;
use crate::cuda::kernel::{cpp_type, source};
use crate::cuda::{DeviceBuffer, DevicePointer, Grid, Kernel, on_device};
use crate::work::ArgSort;

static MERGE: Kernel = Kernel::new(source!("index" / "sort.cu"), "merge_runs");

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Merge {
    /// The keys and their positions, before the pass and after it.
    from: [DevicePointer; 2],
    to: [DevicePointer; 2],
    count: u64,
    len: u64,
    run: u64,
    descending: u64,
}

/// Queues a sort of each row on the current stream of the output's device.
pub fn argsort(work: ArgSort<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()> {
    work.check()?;
    let ArgSort {
        descending,
        rows,
        len,
        input,
        out,
    } = work;
    let device = out.memory.device();
    let dtype = input.dtype;
    let count = rows * len;
    if count == 0 {
        return Ok(());
    }
    let keys = DeviceBuffer::new(device, 2 * count * dtype.size())?;
    let positions = DeviceBuffer::new(device, count * out.dtype.size())?;
    on_device(device, || {
        // Passes write to these by turns, in such an order that the last writes to the output.
        let targets = [
            [
                keys.pointer(dtype, 0)?,
                out.memory.pointer(out.dtype, out.offset)?,
            ],
            [
                keys.pointer(dtype, count)?,
                positions.pointer(out.dtype, 0)?,
            ],
        ];
        let mut from = [input.memory.pointer(dtype, input.offset)?, 0];
        let grid = Grid::covering(count, THREADS)?;
        let passes = len.next_power_of_two().ilog2().max(1) as usize;
        for pass in 0..passes {
            let to = targets[(passes - 1 - pass) % 2];
            let merge = Merge {
                from,
                to,
                count: count as u64,
                len: len as u64,
                run: 1 << pass,
                descending: descending.into(),
            };
            // SAFETY: the kernel takes one `Merge`, and each array in it holds `count` elements.
            unsafe { MERGE.launch(&[cpp_type(dtype)], grid, &[&merge])? };
            from = to;
        }
        Ok(())
    })
}

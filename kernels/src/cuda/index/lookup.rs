//! The launchers of `lookup.cu`.

use bytemuck::{Pod, Zeroable};

use super::THREADS;
use crate::cuda::kernel::{cpp_type, source};
use crate::cuda::{DeviceBuffer, DevicePointer, Grid, Kernel, Source, on_device};
use crate::element::DType;
use crate::work::{Gather, Lookup, Memory, Scatter};
use crate::{Result, ensure};

const LOOKUP: Source = source!("index" / "lookup.cu");
static GATHER: Kernel = Kernel::new(LOOKUP, "gather");
static SCATTER: Kernel = Kernel::new(LOOKUP, "scatter");
static SCATTER_ADD: Kernel = Kernel::new(LOOKUP, "scatter_add");

const MAX_LOOPS: usize = 25;
const FAN_IN: u64 = 256;

/// The kernels' `Lookup`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Arguments {
    table: DevicePointer,
    index: DevicePointer,
    count: u64,
    table_len_and_step: [u64; 2],
    index_len: u64,
    index_step: u64,
    inner: u64,
    depth: u64,
    loops: [[u64; 3]; MAX_LOOPS],
}

/// Queues a gather on the current stream of the output's device.
pub fn gather(work: Gather<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()> {
    work.check()?;
    let Gather { lookup, out } = work;
    on_device(out.memory.device(), || {
        let Some((arguments, grid)) = prepare(&lookup, lookup.table.memory)? else {
            return Ok(());
        };
        let to = out.memory.pointer(out.dtype, out.offset)?;
        // SAFETY: these are the kernel's parameters. The operands' bounds were checked, and the
        // kernel checks each index.
        unsafe { GATHER.launch(&[type_of_size(out.dtype)], grid, &[&arguments, &to]) }
    })
}

/// Queues a scatter on the current stream of the table's device.
///
/// Along the lookup's dimension equal indices must be neighbours, as they are once sorted. If they
/// are not, some of what they bring may be lost.
pub fn scatter(work: Scatter<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()> {
    work.check()?;
    let Scatter {
        lookup,
        source,
        accumulate,
    } = work;
    let device = lookup.table.memory.device();
    let dtype = source.dtype;
    on_device(device, || {
        let Some((arguments, grid)) = prepare(&lookup, lookup.table.memory)? else {
            return Ok(());
        };
        let mut from = source.memory.pointer(dtype, source.offset)?;
        if !accumulate {
            // SAFETY: as in `gather`.
            return unsafe { SCATTER.launch(&[type_of_size(dtype)], grid, &[&arguments, &from]) };
        }
        let partial_sums = if arguments.index_len > FAN_IN {
            arguments.count as usize
        } else {
            0
        };
        let scratch = DeviceBuffer::new(device, partial_sums * dtype.size())?;
        let mut gap = 1;
        loop {
            let is_last = gap * FAN_IN >= arguments.index_len;
            let sums = if is_last {
                0
            } else {
                scratch.pointer(dtype, 0)?
            };
            // SAFETY: as in `gather`; and `sums` is null, or has room for a number for each index.
            unsafe {
                SCATTER_ADD.launch(&[cpp_type(dtype)], grid, &[&arguments, &from, &sums, &gap])?;
            }
            if is_last {
                return Ok(());
            }
            from = sums;
            gap *= FAN_IN;
        }
    })
}

/// Describes a checked lookup to the kernels, unless it is empty. `memory` is its table's.
fn prepare(
    lookup: &Lookup<impl Memory, &DeviceBuffer>,
    memory: &DeviceBuffer,
) -> Result<Option<(Arguments, Grid)>> {
    let &Lookup {
        sizes,
        dim,
        len,
        ref table,
        index,
    } = lookup;
    if sizes.contains(&0) {
        return Ok(None);
    }
    let needed = lookup.loops();
    let mut loops = [[0; 3]; MAX_LOOPS];
    ensure!(
        needed.len() <= MAX_LOOPS,
        Runtime,
        "sizes {sizes:?} have more than {MAX_LOOPS} dimensions that cannot be merged.\n\
         Reshape the operands to fewer."
    );
    for (slot, each) in loops.iter_mut().zip(&needed) {
        *slot = [each.size, each.table_stride, each.index_stride].map(|n| n as u64);
    }
    let count = sizes.iter().product();
    let arguments = Arguments {
        table: memory.pointer(table.dtype, table.offset)?,
        index: index.memory.pointer(index.dtype, index.offset)?,
        count: count as u64,
        table_len_and_step: [len as u64, table.strides[dim] as u64],
        index_len: sizes[dim] as u64,
        index_step: index.strides[dim] as u64,
        inner: sizes[dim + 1..].iter().product::<usize>() as u64,
        depth: needed.len() as u64,
        loops,
    };
    Ok(Some((arguments, Grid::covering(count, THREADS)?)))
}

/// Moving an element does not depend on what it means, so dtypes of one size share a kernel.
fn type_of_size(dtype: DType) -> &'static str {
    match dtype.size() {
        1 => "u8",
        2 => "u16",
        4 => "u32",
        8 => "u64",
        _ => "Wide",
    }
}

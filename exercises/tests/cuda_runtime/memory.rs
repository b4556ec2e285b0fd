use std::sync::Arc;

use minitorch::{DType, ErrorKind, Result, memory};
use minitorch_kernels::cuda::{self, BackendKind, DeviceBuffer, Grid, Kernel, Source};

use crate::{GPU, assert_refused, gpu};

static INCREMENT: Kernel = Kernel::new(
    Source {
        path: "increment.cu",
        text: "__global__ void increment(float* x) { x[threadIdx.x] += 1; }",
        headers: &[],
    },
    "increment",
);

/// Only the simulator may be given a wrong pointer or count.
fn increment(pointer: u64, count: u32) -> Result<()> {
    // SAFETY: this is the kernel's parameter, and the simulator stops a stray access.
    unsafe { INCREMENT.launch(&[], Grid::covering(1, count)?, &[&pointer]) }
}

fn zeros(count: usize) -> Result<DeviceBuffer> {
    let mut buffer = DeviceBuffer::new(0, 4 * count)?;
    buffer.write(0, &vec![0; 4 * count]).map(|()| buffer)
}

#[test]
fn the_cache_hides_no_mistake_from_the_simulator() -> Result<()> {
    if !gpu::ready() {
        return Ok(());
    }
    if cuda::backend()?.kind() != BackendKind::Simulator {
        exercises::skip("it needs the simulator: MINITORCH_CUDA=sim");
        return Ok(());
    }
    let run = |pointer, count| increment(pointer, count).and_then(|()| cuda::synchronize(0));
    let first = zeros(25)?;
    let pointer = first.pointer(DType::F32, 0)?;
    run(pointer, 25)?;
    assert_refused(run(pointer, 26), "out-of-bounds");

    drop(first);
    let hits = memory::stats(GPU)?.hits;
    let second = DeviceBuffer::new(0, 100)?;
    assert_eq!(memory::stats(GPU)?.hits, hits + 1);
    assert_refused(run(pointer, 25), "freed");
    assert_refused(run(second.pointer(DType::F32, 0)?, 25), "unwritten");
    Ok(())
}

#[test]
fn foreign_memory_goes_back_to_its_owner_when_our_work_is_done() -> Result<()> {
    if !gpu::ready() {
        return Ok(());
    }
    let owner = Arc::new(zeros(3)?);
    let (pointer, before) = (owner.pointer(DType::F32, 0)?, cuda::memory_allocated(0));
    // SAFETY: the owner is a buffer of these 12 bytes.
    let borrowed = unsafe { DeviceBuffer::foreign(0, pointer, 12, Box::new(Arc::clone(&owner)))? };
    let side = cuda::Stream::new(0)?;
    cuda::synchronize(0)?;
    cuda::on_stream(&side, || increment(borrowed.pointer(DType::F32, 0)?, 3))?;
    assert_eq!(
        (Arc::strong_count(&owner), cuda::memory_allocated(0)),
        (2, before)
    );
    drop(borrowed);
    let mut values = [0_f32; 3];
    owner.read(0, bytemuck::cast_slice_mut(&mut values))?;
    assert_eq!((Arc::strong_count(&owner), values), (1, [1.0; 3]));
    Ok(())
}

#[test]
#[ignore = "it takes most of a GPU's memory"]
fn spare_blocks_make_way_for_a_large_buffer() -> Result<()> {
    if !gpu::ready() {
        return Ok(());
    }
    let tenth = cuda::properties(0)?.memory / 10;
    drop(DeviceBuffer::new(0, 4 * tenth)?);
    assert!(memory::stats(GPU)?.reserved >= 4 * tenth);
    let large = DeviceBuffer::new(0, 7 * tenth)?;
    assert_eq!(
        DeviceBuffer::new(0, 4 * tenth).unwrap_err().kind(),
        ErrorKind::OutOfMemory
    );
    drop(large);
    memory::empty_cache(GPU)?;
    assert!(memory::stats(GPU)?.reserved < tenth);
    Ok(())
}

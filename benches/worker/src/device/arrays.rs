//! The launcher of `arrays.cu`.

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable};
use minitorch_kernels::cuda::{DeviceBuffer, DevicePointer, Grid, Kernel, Source};
use minitorch_kernels::element::DType;
use minitorch_protocol::{Numbers, Pick};

static ARRAYS: Kernel = Kernel::new(
    Source {
        path: "benches/worker/arrays.cu",
        text: include_str!("arrays.cu"),
        headers: &[],
    },
    "arrays",
);

const THREADS: u32 = 256;
const MAX_BLOCKS: usize = 4096;

enum Job {
    Fill,
    Spoil,
    Compare,
    Gather,
    Sweep,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Task {
    array: DevicePointer,
    results: DevicePointer,
    len: u64,
    pick: [u64; 3],
    keys: [u32; 2],
    scale: f32,
    bits: u32,
    element_size: u32,
    job: u32,
}

/// A buffer of `float32` or `float16`. Its methods queue their work.
pub struct Array {
    pub buffer: DeviceBuffer,
    len: usize,
    element_size: usize,
}

impl Array {
    pub fn new(len: usize, element_size: usize) -> Result<Self> {
        Ok(Self {
            buffer: DeviceBuffer::new(0, len * element_size)?,
            len,
            element_size,
        })
    }

    pub fn fill(&self, Numbers { keys, scale, bits }: Numbers) -> Result<()> {
        self.launch(
            Job::Fill,
            self.len,
            Task {
                keys,
                scale,
                bits,
                ..Task::default()
            },
        )
    }

    pub fn poison(&self) -> Result<()> {
        self.launch(Job::Spoil, self.len, Task::default())
    }

    /// Adds to `changes` the count of elements that are not the `numbers`.
    pub fn compare(&self, numbers: Numbers, changes: &Self) -> Result<()> {
        let (Numbers { keys, scale, bits }, results) = (numbers, changes.start()?);
        self.launch(
            Job::Compare,
            self.len,
            Task {
                results,
                keys,
                scale,
                bits,
                ..Task::default()
            },
        )
    }

    /// Reads all of this poisoned array, and adds to `changes` the count of other elements.
    pub fn sweep(&self, changes: &Self) -> Result<()> {
        self.launch(
            Job::Sweep,
            self.len,
            Task {
                results: changes.start()?,
                ..Task::default()
            },
        )
    }

    /// Copies the elements of `pick` to the start of `to`, as `float32`.
    pub fn gather(&self, pick: Pick, to: &Self) -> Result<()> {
        let len = pick.count * pick.width;
        let end = pick.runs().last().map_or(0, |run| run.end);
        ensure!(
            end <= self.len && len <= to.len,
            "{pick:?} is out of bounds."
        );
        let pick = [pick.first, pick.step, pick.width].map(|count| count as u64);
        self.launch(
            Job::Gather,
            len,
            Task {
                results: to.start()?,
                pick,
                ..Task::default()
            },
        )
    }

    fn start(&self) -> Result<DevicePointer> {
        Ok(self.buffer.pointer(DType::U8, 0)?)
    }

    fn launch(&self, job: Job, len: usize, task: Task) -> Result<()> {
        let (array, element_size) = (self.start()?, self.element_size as u32);
        let task = Task {
            array,
            len: len as u64,
            element_size,
            job: job as u32,
            ..task
        };
        // Not `Grid::covering`, which is an exercise.
        let blocks = len.div_ceil(4 * THREADS as usize).min(MAX_BLOCKS) as u32;
        let grid = Grid {
            blocks: [blocks, 1, 1],
            threads: [THREADS, 1, 1],
            shared_bytes: 0,
        };
        // SAFETY: the kernel takes one `Task`, and each job's caller has kept it in bounds.
        Ok(unsafe { ARRAYS.launch(&[], grid, &[&task]) }?)
    }
}

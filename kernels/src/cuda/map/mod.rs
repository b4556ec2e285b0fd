//! Elementwise kernels, and their launchers.

pub(super) mod arguments;
mod choice;
pub(super) mod names;
pub mod plan;

use arguments::Divisor;
pub use choice::MapKernel;
use plan::Plan;

use super::kernel::{cpp_type, source};
use super::{DeviceBuffer, Grid, Kernel, on_device};
use crate::element::DType;
use crate::work::{Map, check_bounds};
use crate::{Result, ensure};

/// Embeds a kernel that applies the operators of `ops.cuh`.
macro_rules! with_operators {
    ($file:literal) => {
        source!(
            "map" / $file,
            "activations.cuh",
            "arithmetic.cuh",
            "complex.cuh",
            "division.cuh",
            "elements.cuh",
            "halves.cuh",
            "ops.cuh",
            "relu.cuh",
            "special.cuh",
            "work.cuh"
        )
    };
}

static ADD: Kernel = Kernel::new(source!("map" / "add.cu"), "add");
static STRIDED: Kernel = Kernel::new(with_operators!("strided.cu"), "map_strided");
static VECTORS: Kernel = Kernel::new(with_operators!("vectors.cu"), "map_vectors");
static TRANSPOSE: Kernel = Kernel::new(source!("map" / "transpose.cu", "work.cuh"), "transpose");

/// All that `ops.cuh` and `work.cuh` need, for kernels that are written at run time.
#[cfg(feature = "fusion")]
pub(super) const OPERATOR_HEADERS: &[super::Header] = with_operators!("strided.cu").headers;

const THREADS: u32 = 256;

/// Adds the first `n` `float32` elements of `a` and `b` with the course's first kernel, `add.cu`.
/// It is a whole launcher in a few lines: check, switch device, take pointers, launch.
pub fn add(out: &mut DeviceBuffer, a: &DeviceBuffer, b: &DeviceBuffer, n: usize) -> Result<()> {
    for buffer in [&*out, a, b] {
        check_bounds(buffer.nbytes() / size_of::<f32>(), 0, &[n], &[1])?;
    }
    on_device(out.device(), || {
        let [out, a, b] = [&*out, a, b].map(|buffer| buffer.pointer(DType::F32, 0));
        // SAFETY: these are the kernel's parameters, and each buffer holds `n` floats.
        unsafe {
            ADD.launch(
                &[],
                Grid::covering(n, THREADS)?,
                &[&out?, &a?, &b?, &(n as u64)],
            )
        }
    })
}

/// Queues elementwise work on the current stream of the output's device.
pub fn map(work: Map<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()> {
    map_choosing(work, |plan| match MapKernel::choose(plan) {
        // That kernel belongs to chapter 12.
        MapKernel::Transpose(_) if !TRANSPOSE.is_solved() => Ok(MapKernel::Strided),
        kernel => Ok(kernel),
    })
}

impl MapKernel {
    /// Does what [`map`] does, with this kernel. Only `Strided` takes work for which
    /// [`choose`](Self::choose) gives another kernel.
    pub fn run(self, work: Map<&DeviceBuffer, &mut DeviceBuffer>) -> Result<()> {
        map_choosing(work, |plan| {
            ensure!(
                self == Self::Strided || self == Self::choose(plan),
                Value,
                "the {self:?} kernel does not suit this layout.\n`cuda::map` takes any."
            );
            Ok(self)
        })
    }
}

fn map_choosing(
    work: Map<&DeviceBuffer, &mut DeviceBuffer>,
    choose: impl Fn(&Plan) -> Result<MapKernel>,
) -> Result<()> {
    if work.check()? == 0 {
        return Ok(());
    }
    on_device(work.out.memory.device(), || {
        run(&mut Plan::new(&work)?, &choose)
    })
}

fn run(plan: &mut Plan, choose: &impl Fn(&Plan) -> Result<MapKernel>) -> Result<()> {
    if !plan.fits_one_launch() {
        let [first, second] = &mut plan.split();
        run(first, choose)?;
        return run(second, choose);
    }
    match choose(plan)? {
        MapKernel::Strided => run_strided(plan),
        MapKernel::Vectors => run_vectors(plan, plan.out_dtype()),
        MapKernel::Transpose(across) => {
            plan.dims.swap(1, across);
            run_transpose(plan, plan.out_dtype())
        }
    }
}

fn run_strided(plan: &Plan) -> Result<()> {
    let grid = Grid::covering(plan.count(), THREADS)?;
    // SAFETY: the kernel takes one `Work`, whose operands' bounds `map` has checked.
    unsafe { STRIDED.launch(&[plan.op, cpp_type(plan.compute)], grid, &[&plan.to_work()]) }
}

fn run_vectors(plan: &Plan, stored: DType) -> Result<()> {
    let columns = plan.dims.first().map_or(1, |dim| dim.size);
    let per_row = columns.div_ceil(16 / stored.size());
    let threads = plan.count() / columns * per_row;
    let template = [plan.op, cpp_type(plan.compute), cpp_type(stored)];
    let (work, grid) = (plan.to_work(), Grid::covering(threads, THREADS)?);
    // SAFETY: these are the kernel's parameters, and `map` has checked the operands' bounds.
    unsafe {
        VECTORS.launch(
            &template,
            grid,
            &[&work, &Divisor::new(per_row), &(threads as u32)],
        )
    }
}

fn run_transpose(plan: &Plan, stored: DType) -> Result<()> {
    let mut grid = Grid::tiling([plan.dims[0].size, plan.dims[1].size], [64, 64], [64, 4])?;
    grid.blocks[2] = plan.dims.get(2).map_or(1, |dim| dim.size as u32);
    // SAFETY: the kernel takes one `Work`, whose operands' bounds `map` has checked.
    unsafe { TRANSPOSE.launch(&[cpp_type(stored)], grid, &[&plan.to_work()]) }
}

//! Elementwise kernels, and the choice between them.

pub(super) mod arguments;
pub(super) mod names;
mod plan;

use arguments::Divisor;
use plan::{Operand, Plan};

use super::grid::MAX_BLOCKS;
use super::kernel::{cpp_type, source};
use super::{DeviceBuffer, Grid, Kernel, on_device};
use crate::Result;
use crate::element::DType;
use crate::work::{Map, check_bounds};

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
    if work.check()? == 0 {
        return Ok(());
    }
    on_device(work.out.memory.device(), || run(&mut Plan::new(&work)?))
}

fn run(plan: &mut Plan) -> Result<()> {
    if let Some(mut parts) = plan.split() {
        return parts.iter_mut().try_for_each(run);
    }
    if let Some(stored) = shared_dtype(plan) {
        if has_contiguous_rows(plan) {
            return run_vectors(plan, stored);
        }
        if let Some(across) = transposed_dim(plan) {
            plan.dims.swap(1, across);
            return run_transpose(plan, stored);
        }
    }
    let grid = Grid::covering(plan.count(), THREADS)?;
    // SAFETY: the kernel takes one `Work`, whose operands' bounds `map` has checked.
    unsafe { STRIDED.launch(&[plan.op, cpp_type(plan.compute)], grid, &[&plan.to_work()]) }
}

/// Returns the dtype of the operands in memory, if they all have the same.
fn shared_dtype(plan: &Plan) -> Option<DType> {
    let mut dtypes = plan.operands.iter().filter_map(|operand| match *operand {
        Operand::Memory { dtype, .. } => Some(dtype),
        Operand::Constant(_) => None,
    });
    dtypes
        .next()
        .filter(|&first| dtypes.all(|dtype| dtype == first))
}

fn has_contiguous_rows(plan: &Plan) -> bool {
    let is_contiguous = |strides: &[usize]| strides[0] == 1 && strides.iter().all(|&s| s <= 1);
    plan.dims.len() <= 2
        && plan
            .dims
            .first()
            .is_none_or(|dim| is_contiguous(&dim.strides))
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

/// For a copy that suits `transpose.cu`, returns the dimension along which its input is contiguous.
fn transposed_dim(plan: &Plan) -> Option<usize> {
    let dims = &plan.dims;
    let across = (1..dims.len()).find(|&dim| dims[dim].strides[1] == 1)?;
    let is_copy = plan.op == "Copy" && plan.compute == DType::I64;
    let fills_tiles = dims[0].size.min(dims[across].size) >= 16;
    let fits_grid = dims.len() <= 3 && dims[1..].iter().all(|d| d.size <= MAX_BLOCKS[1] as usize);
    (is_copy && dims[0].strides[0] == 1 && fills_tiles && fits_grid).then_some(across)
}

fn run_transpose(plan: &Plan, stored: DType) -> Result<()> {
    let mut grid = Grid::tiling([plan.dims[0].size, plan.dims[1].size], [64, 64], [64, 4])?;
    grid.blocks[2] = plan.dims.get(2).map_or(1, |dim| dim.size as u32);
    // SAFETY: the kernel takes one `Work`, whose operands' bounds `map` has checked.
    unsafe { TRANSPOSE.launch(&[cpp_type(stored)], grid, &[&plan.to_work()]) }
}

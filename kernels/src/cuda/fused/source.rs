//! The text of a fused kernel: find this thread's elements, load, compute, store.
//!
//! Strides and all sizes but the slowest are written into it, so that the compiler turns its
//! divisions into multiplications and drops what a stride of 0 or 1 makes needless.

use super::THREADS;
use super::statement::statement;
use crate::cuda::kernel::cpp_type;
use crate::element::DType;
use crate::work::Program;

/// Returns each operand in memory, the stores first.
fn in_memory(program: &Program) -> impl Iterator<Item = (DType, &[usize])> {
    let stores = program.stores.iter();
    let loads = program.loads.iter();
    let stored = stores.map(|store| (program.steps[store.step].dtype, &store.strides[..]));
    let loaded = loads.filter_map(|load| Some((load.dtype, load.strides.as_deref()?)));
    stored.chain(loaded)
}

/// Returns how many elements a thread can serve, if the operands start at aligned addresses: 16
/// bytes of the widest, or else one.
pub(super) fn most_lanes(program: &Program) -> usize {
    let contiguous = in_memory(program).filter(|(_, strides)| strides[0] == 1);
    let widest = contiguous.map(|(dtype, _)| dtype.size()).max();
    let lanes = 16 / widest.unwrap_or(16);
    let rows_are_whole = program.sizes.len() == 1 || program.sizes[0].is_multiple_of(lanes);
    if rows_are_whole && moves_together(&program.stores[0].strides, lanes) {
        lanes
    } else {
        1
    }
}

/// Says whether every thread's elements of an operand are side by side, and aligned if the first is.
pub(super) fn moves_together(strides: &[usize], lanes: usize) -> bool {
    lanes > 1
        && strides[0] == 1
        && strides[1..]
            .iter()
            .all(|stride| stride.is_multiple_of(lanes))
}

/// Returns the kernel `fused`, in which a thread serves `lanes` indices along dimension 0.
///
/// It takes the stores' pointers, each load's pointer or number, and the slowest size as a `u64`.
pub(super) fn source(program: &Program, lanes: usize) -> String {
    let mut parameters = Vec::new();
    let mut body = find_index(program, lanes);
    let mut in_loop = Vec::new();
    let mut after_loop = Vec::new();
    for (n, store) in program.stores.iter().enumerate() {
        let stored = cpp_type(program.steps[store.step].dtype);
        parameters.push(format!("{stored}* __restrict__ out{n}"));
        let (how, place) = access(&format!("out{n}"), &store.strides, lanes);
        after_loop.push(format!("store_{how}({place}, count, results{n});"));
    }
    for (n, load) in program.loads.iter().enumerate() {
        let stored = cpp_type(load.dtype);
        if let Some(strides) = &load.strides {
            parameters.push(format!("const {stored}* __restrict__ in{n}"));
            let (how, place) = access(&format!("in{n}"), strides, lanes);
            body.push(format!(
                "auto lanes{n} = load_{how}<{lanes}>({place}, count);"
            ));
            in_loop.push(format!("{stored} x{n} = lanes{n}.items[lane];"));
        } else {
            parameters.push(format!("Number<{stored}> in{n}"));
            body.push(format!("{stored} x{n} = in{n}.value;"));
        }
    }
    in_loop.extend((0..program.steps.len()).map(|index| statement(program, index)));
    for (n, store) in program.stores.iter().enumerate() {
        let stored = cpp_type(program.steps[store.step].dtype);
        body.push(format!("Lanes<{stored}, {lanes}> results{n};"));
        in_loop.push(format!("results{n}.items[lane] = t{};", store.step));
    }
    body.push("#pragma unroll".into());
    body.push(format!("for (u32 lane = 0; lane < {lanes}; ++lane) {{"));
    body.extend(in_loop.iter().map(|line| format!("    {line}")));
    body.push("}".into());
    body.extend(after_loop);
    format!(
        "#include \"lanes.cuh\"\n\n__global__ void fused(\n    {},\n    u64 slowest\n) {{\n    {}\n}}\n",
        parameters.join(",\n    "),
        body.join("\n    ")
    )
}

/// Returns the lines that set `d0`, `d1`, ... to the thread's first index, and `count` to how many
/// it serves. A thread that has none returns.
fn find_index(program: &Program, lanes: usize) -> Vec<String> {
    let sizes = &program.sizes;
    let last = sizes.len() - 1;
    let reach = |(_, strides): (DType, &[usize])| {
        let steps = sizes
            .iter()
            .zip(strides)
            .map(|(size, stride)| size.saturating_mul(*stride));
        steps.fold(0, usize::saturating_add)
    };
    let largest = in_memory(program)
        .map(reach)
        .fold(sizes.iter().product(), usize::max);
    // 32-bit arithmetic is much the faster on a GPU.
    let index = if largest < 1 << 31 { "u32" } else { "u64" };

    let thread = format!("{index}(blockIdx.x) * {THREADS} + threadIdx.x");
    let mut lines = vec![format!("{index} index = ({thread}) * {lanes};")];
    let mut inside = 1;
    for (dim, size) in sizes.iter().enumerate() {
        let divide = if dim == 0 {
            String::new()
        } else {
            format!(" / {inside}")
        };
        let wrap = if dim == last {
            String::new()
        } else {
            format!(" % {size}")
        };
        lines.push(format!("{index} d{dim} = index{divide}{wrap};"));
        inside *= size;
    }
    lines.push(format!("if (d{last} >= slowest) return;"));
    lines.push(match last {
        0 => format!("u32 count = smaller<{index}>({lanes}, slowest - d0);"),
        _ => format!("u32 count = {lanes};"),
    });
    lines
}

/// Returns which function of `lanes.cuh` moves an operand, and its arguments before `count`.
fn access(pointer: &str, strides: &[usize], lanes: usize) -> (&'static str, String) {
    let mut address = pointer.to_owned();
    for (dim, stride) in strides.iter().enumerate() {
        match stride {
            0 => {}
            1 => address += &format!(" + d{dim}"),
            _ => address += &format!(" + d{dim} * {stride}"),
        }
    }
    if moves_together(strides, lanes) {
        ("together", address)
    } else {
        ("each", format!("{address}, {}", strides[0]))
    }
}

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

/// Returns the kernel of a program, in which a thread serves `lanes` indices along dimension 0.
pub(super) fn source(program: &Program, lanes: usize) -> String {
    let steps = 0..program.steps.len();
    let statements: Vec<String> = steps.map(|index| statement(program, index)).collect();
    kernel(program, lanes, &statements)
}

/// Returns the source of the kernel `fused`, given the C++ statement of each of the program's steps.
///
/// It has this form. A line with a comment appears once for each store or load of that kind, in the
/// program's order, without the comment. `N` is the index of the store or load, `T` is the `cpp_type`
/// of its dtype, and `L` is `lanes`. [`access`] gives `HOW` and `PLACE`, for the pointer `outN` or
/// `inN`. `S` is the step that a store holds. White space is yours to choose.
///
/// ```text
/// #include "lanes.cuh"
///
/// __global__ void fused(
///     T* __restrict__ outN,                            // a store
///     const T* __restrict__ inN,                       // a load with strides,
///     Number<T> inN,                                   //   or one without
///     u64 slowest
/// ) {
///     THE LINES OF find_index
///     auto lanesN = load_HOW<L>(PLACE, count);         // a load with strides,
///     T xN = inN.value;                                //   or one without
///     Lanes<T, L> resultsN;                            // a store
///     #pragma unroll
///     for (u32 lane = 0; lane < L; ++lane) {
///         T xN = lanesN.items[lane];                   // a load with strides
///         THE STATEMENTS
///         resultsN.items[lane] = tS;                   // a store
///     }
///     store_HOW(PLACE, count, resultsN);               // a store
/// }
/// ```
pub fn kernel(program: &Program, lanes: usize, statements: &[String]) -> String {
    // exercise: fusion/kernel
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
    in_loop.extend_from_slice(statements);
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
    // end exercise
}

/// Returns the C++ type in which the kernel computes positions.
fn index_type(program: &Program) -> &'static str {
    let sizes = &program.sizes;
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
    if largest < 1 << 31 { "u32" } else { "u64" }
}

/// Returns the lines that set `d0`, `d1`, ... to the thread's first index in each dimension, and
/// `count` to how many elements it serves. A thread that has none returns.
///
/// For sizes `[8, 5, 3]` and 4 lanes they are these, where `u32` in all but the last line is
/// `index_type(program)`, and 256 is `THREADS`:
///
/// ```text
/// u32 index = (u32(blockIdx.x) * 256 + threadIdx.x) * 4;
/// u32 d0 = index % 8;
/// u32 d1 = index / 8 % 5;
/// u32 d2 = index / 40;
/// if (d2 >= slowest) return;
/// u32 count = 4;
/// ```
///
/// The first dimension has no `/`, and the last has no `%`. With only one dimension, the last thread
/// may have fewer elements than lanes. The last line is then
/// `u32 count = smaller<u32>(4, slowest - d0);`, with the index type between the angle brackets.
pub fn find_index(program: &Program, lanes: usize) -> Vec<String> {
    // exercise: fusion/find-index
    let sizes = &program.sizes;
    let last = sizes.len() - 1;
    let index = index_type(program);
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
    // end exercise
}

/// Returns which function of `lanes.cuh` moves an operand, and its arguments before `count`.
///
/// The address of a thread's first element is `pointer`, and then ` + dN * STRIDE` for each dimension
/// `N` in order. A stride of 1 gives just ` + dN`, and a stride of 0 gives nothing.
///
/// If the operand `moves_together`, the answer is `"together"` and the address. Otherwise it is
/// `"each"`, and the address is followed by a comma and the stride of dimension 0.
pub fn access(pointer: &str, strides: &[usize], lanes: usize) -> (&'static str, String) {
    // exercise: fusion/access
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
    // end exercise
}

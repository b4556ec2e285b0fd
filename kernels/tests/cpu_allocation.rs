//! A small elementwise call on the CPU allocates nothing, even as a thread's first.
#![cfg(feature = "cpu-kernels")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use minitorch_kernels::cpu::Cpu;
use minitorch_kernels::element::DType;
use minitorch_kernels::work::{Input, Map, MapOp, Strided};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `alloc` got this pointer from `System`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_small_map_allocates_nothing() {
    let (cpu, integers, mut floats) = (Cpu::current(), [1_i32, 2, 3, 4], [0.5_f32; 4]);
    let memory = bytemuck::cast_slice(&integers);
    let transposed = Strided {
        memory,
        dtype: DType::I32,
        offset: 0,
        strides: &[2, 1],
    };
    let inputs = &[
        Input::Output,
        Input::Strided(transposed),
        Input::Scalar(10.into()),
    ];
    let memory = bytemuck::cast_slice_mut(&mut floats);
    let out = Strided {
        memory,
        dtype: DType::F32,
        offset: 0,
        strides: &[1, 2],
    };
    let work = Map {
        op: MapOp::AddCMul(1.into()),
        compute: DType::F32,
        sizes: &[2, 2],
        inputs,
        out,
    };

    let before = ALLOCATIONS.get();
    cpu.map(work).unwrap();
    assert_eq!(ALLOCATIONS.get(), before);
    assert_eq!(floats, [10.5, 30.5, 20.5, 40.5]);
}

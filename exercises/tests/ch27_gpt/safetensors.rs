use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use exercises::{case, random_f32};
use minitorch::checkpoint::Checkpoint;
use minitorch::{DType, Result};

use crate::{Scratch, numbers};

thread_local! {
    static REQUESTED: Cell<usize> = const { Cell::new(0) };
}

/// Adds up the bytes that each thread asks for.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to `System` as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        REQUESTED.set(REQUESTED.get().wrapping_add(layout.size()));
        // SAFETY: the caller's promises are those that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `alloc` got the pointer from `System`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Loads a file with these contents, and returns how many bytes that allocated too.
fn load(header: &str, data: &[u8]) -> (Result<Checkpoint>, usize) {
    let folder = Scratch::new();
    let path = folder.0.join("test.safetensors");
    let length = (header.len() as u64).to_le_bytes();
    std::fs::write(&path, [&length, header.as_bytes(), data].concat()).unwrap();
    REQUESTED.set(0);
    (Checkpoint::load(path), REQUESTED.get())
}

#[test]
fn each_tensor_is_read_from_its_offsets() {
    let header = r#"{"a":{"dtype":"F32","shape":[2,1],"data_offsets":[3,11]},
        "b":{"dtype":"U8","shape":[3],"data_offsets":[0,3]},
        "c":{"dtype":"I64","shape":[0,4],"data_offsets":[11,11]},
        "d":{"dtype":"I16","shape":[],"data_offsets":[11,13]}}"#;
    let floats = [1.5_f32, -2.0].map(f32::to_le_bytes).concat();
    let data = [&[7, 8, 9][..], &floats, &(-300_i16).to_le_bytes()].concat();
    let case = case!("the header {header}")
        .advice("Offsets are counted from the end of the header. See \"The weights' file\".");
    let tensors = case.ok(load(header, &data).0).tensors;
    for (name, dtype, sizes, values) in [
        ("a", DType::F32, &[2, 1][..], &[1.5, -2.0][..]),
        ("b", DType::U8, &[3], &[7.0, 8.0, 9.0]),
        ("c", DType::I64, &[0, 4], &[]),
        ("d", DType::I16, &[], &[-300.0]),
    ] {
        let got = &tensors[name];
        case.equal(
            (name, dtype, sizes, values),
            (name, got.dtype(), got.sizes(), &numbers(got)),
        );
    }
}

#[test]
fn loading_needs_no_more_memory_than_the_tensors() {
    let header = r#"{"w":{"dtype":"F32","shape":[500,500],"data_offsets":[0,1000000]}}"#;
    let values = random_f32(1, 250_000);
    let case = case!("a file with one tensor of 1,000,000 bytes")
        .advice("Read straight into the tensor's buffer, with no `Vec` on the way.");
    let (loaded, requested) = load(header, bytemuck::cast_slice(&values));
    case.ok(loaded);
    case.require(
        requested < 1_500_000,
        "about as many bytes allocated",
        requested,
    );
}

//! These tests release nothing, so that a mistake in a later exercise cannot make them fail.

use std::alloc::Layout;

use super::*;

#[test]
fn is_aligned_and_inside_the_request() {
    for nbytes in (0..200).chain([1 << 20]) {
        let case = case!("allocate({nbytes})");
        system::take_last_zeroed();
        let allocation = case.ok(system::aligned().allocate(nbytes));
        let Some(call) = system::take_last_zeroed() else {
            case.advice("Which of `alloc` and `alloc_zeroed` is it?")
                .fail("a call of `alloc_zeroed`", "none");
        };
        case.clone()
            .advice("Pass `request(nbytes)?` as it is: `release` makes the same request.")
            .equal(
                Layout::array::<u8>(nbytes + ALIGNMENT).unwrap(),
                call.request,
            );
        case.clone()
            .advice("`nbytes` is the size asked for.")
            .equal(nbytes, allocation.nbytes);

        let start = call.address;
        let context = allocation.context.addr().get();
        case.clone()
            .advice("`context` is the pointer before you moved it.")
            .require(
                context == start,
                format!("`context` at {start:#x}, which the system returned"),
                format!("{context:#x}"),
            );
        let data = allocation.data.addr().get();
        let aligned = (start..).find(|at| at % ALIGNMENT == 0).unwrap();
        let advice = if data == start + ALIGNMENT && aligned == start {
            "An address that is aligned already needs no padding."
        } else {
            "`add` takes a distance: how far is the next multiple?"
        };
        case.advice(advice).require(
            data == aligned,
            format!("`data` at {aligned:#x}, the first multiple of 64 from {start:#x} on"),
            format!("{data:#x}"),
        );
    }
}

#[test]
fn too_much_is_an_error() {
    for nbytes in [1 << 60, usize::MAX] {
        let case = case!("allocate({nbytes})").advice("The system answers with a null pointer.");
        let error = case.refused(AlignedAllocator.allocate(nbytes), &[&nbytes.to_string()]);
        case.equal(ErrorKind::OutOfMemory, error.kind());
    }
}

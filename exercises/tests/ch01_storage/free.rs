use std::alloc::Layout;

use super::*;

#[test]
fn gives_the_system_its_own_pointer_and_request() {
    // Each size is tried several times, so that some allocations have padding.
    for nbytes in [100, 1, 0, 37, 5000].repeat(8) {
        let case = case!("release of allocate({nbytes})");
        let allocation = case.ok(AlignedAllocator.allocate(nbytes));
        let start = allocation.context.addr().get();
        let size = nbytes + ALIGNMENT;
        // SAFETY: it came from this allocator, and is released once.
        let release = || unsafe { system::aligned().release(allocation) };
        let (count, freed) = system::frees_within(start..start + size, release);
        case.require(
            count == 1,
            "one call of `dealloc`",
            format!("{count} calls"),
        );
        case.clone()
            .advice("The system never saw `data`. Which pointer did it hand out?")
            .require(
                freed.address == start,
                format!("the pointer {start:#x}"),
                format!("{:#x}", freed.address),
            );
        case.advice("`allocate` asked for more than `nbytes`. Make the same request again.")
            .equal(Layout::array::<u8>(size).unwrap(), freed.request);
    }
}

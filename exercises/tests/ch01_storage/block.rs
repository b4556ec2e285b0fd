use std::mem::ManuallyDrop;

use super::*;

#[test]
fn takes_its_bytes_from_the_allocator_and_remembers_it() {
    for nbytes in [100, 1, 0] {
        let case = case!("Block::new({nbytes}, allocator)");
        let allocator = Counting::leak();
        // The block is never dropped, because `drop` is the next exercise.
        let block = ManuallyDrop::new(case.ok(Block::new(nbytes, allocator)));
        let books = allocator.books();
        case.clone()
            .advice("Ask the allocator that was passed in, once.")
            .require(books.allocations == 1, "1 allocation", books.allocations);
        case.equal(nbytes, block.bytes().len());
        case.equal(books.live, vec![block.bytes().as_ptr().addr()]);
        case.advice("The block must keep the allocator that was passed in.")
            .require(
                std::ptr::addr_eq(block.allocator(), allocator),
                "the same allocator",
                "another",
            );
    }
}

#[test]
fn passes_on_an_error() {
    let allocator = Counting::leak();
    allocator.exhaust();
    case!("Block::new(100, allocator) when the allocator has no memory left")
        .advice("`allocate` can fail, and `?` hands its error to your caller.")
        .refused(
            Block::new(100, allocator).map(ManuallyDrop::new),
            &["memory"],
        );
}

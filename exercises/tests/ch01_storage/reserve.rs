use super::*;

fn numbered(len: usize, allocator: &'static Counting) -> Buffer {
    let mut buffer = Buffer::new_in(len, allocator).unwrap();
    buffer
        .bytes_mut()
        .iter_mut()
        .zip(1..)
        .for_each(|(byte, n)| *byte = n);
    buffer
}

#[test]
fn makes_room_and_keeps_the_bytes() {
    for (len, additional) in [(0, 1), (3, 1), (3, 50), (10, 15), (70, 1)] {
        let case = case!("a full buffer of {len} bytes, reserve({additional})");
        let allocator = Counting::leak();
        let mut buffer = numbered(len, allocator);
        case.ok(buffer.reserve(additional));
        let (least, got) = ((len + additional).max(2 * len), buffer.capacity());
        case.clone()
            .advice("It must hold the old and new bytes, and at least double.")
            .require(got >= least, format!("a capacity of at least {least}"), got);
        let case = case!("{len} of {got} bytes in use, reserve({})", got - len + 1);
        case.ok(buffer.reserve(got - len + 1));
        case.clone()
            .advice("Double the capacity, not the length.")
            .require(
                buffer.capacity() >= 2 * got,
                format!("a capacity of at least {}", 2 * got),
                buffer.capacity(),
            );
        case.clone()
            .advice("The bytes in use must move too, and `len` stays as it is.")
            .equal(numbered(len, Counting::leak()).bytes(), buffer.bytes());
        let books = allocator.books();
        case.advice("Take each new block from the old block's allocator.")
            .equal(
                "3 allocations, 1 live",
                &format!(
                    "{} allocations, {} live",
                    books.allocations,
                    books.live.len()
                ),
            );
    }
}

#[test]
fn does_nothing_when_there_is_room() {
    let allocator = Counting::leak();
    let mut buffer = numbered(10, allocator);
    buffer.reserve(1).unwrap();
    for additional in [0, 1, buffer.capacity() - 10] {
        let case = case!(
            "10 of {} bytes in use, reserve({additional})",
            buffer.capacity()
        );
        case.ok(buffer.reserve(additional));
        case.require(
            allocator.books().allocations == 2,
            "the same block",
            "a new one",
        );
    }
}

#[test]
fn too_much_is_an_error_that_loses_nothing() {
    let mut buffer = numbered(3, Counting::leak());
    for additional in [1 << 60, usize::MAX] {
        let case = case!("3 bytes in use, reserve({additional})")
            .advice("Add without overflow, and let the allocator refuse the sum.");
        case.refused(buffer.reserve(additional), &["memory"]);
        case.equal(&[1, 2, 3][..], buffer.bytes());
    }
}

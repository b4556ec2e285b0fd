//! Chapter 1: memory, and who frees it.

mod counting;
mod my_test;

use counting::Counting;
use exercises::case;
use minitorch::storage::*;
use minitorch::{ErrorKind, ScopeGuard};

mod round_up {
    use super::*;

    #[test]
    fn gives_the_next_multiple() {
        for multiple in [4, 64, 1, 5, 48] {
            for n in (1..200).chain([0, 1 << 30]) {
                let expected = (n..).find(|m| m % multiple == 0).unwrap();
                case!("round_up({n}, {multiple})")
                    .advice(if expected == n {
                        "What should happen when n is a multiple already?"
                    } else {
                        "How many whole groups of `multiple` does it take to hold n?"
                    })
                    .equal(expected, round_up(n, multiple));
            }
        }
    }
}

mod first_test {
    use std::panic::catch_unwind;

    use super::*;

    type RoundUp = fn(usize, usize) -> usize;

    const WRONG: [(&str, RoundUp); 4] = [
        ("rounds down", |n, m| n - n % m),
        ("moves a multiple on to the next one", |n, m| n + m - n % m),
        ("turns 0 into `multiple`", |n, m| round_up(n, m).max(m)),
        ("works for powers of two alone", |n, m| {
            (n + m - 1) & !(m - 1)
        }),
    ];

    #[test]
    fn accepts_the_right_answer_and_catches_wrong_ones() {
        let right = case!("a right round_up").advice("Your test must accept this one.");
        my_test::check_round_up(round_up);
        drop(right);
        let missed = WRONG
            .iter()
            .find(|(_, f)| catch_unwind(|| my_test::check_round_up(*f)).is_ok());
        if let Some((flaw, _)) = missed {
            case!("a round_up that {flaw}")
                .advice("Which input would show this flaw? Add an `assert_eq!` for it.")
                .fail("your test to panic", "no panic");
        }
    }
}

mod allocate {
    use super::*;

    #[test]
    fn is_aligned_and_inside_the_request() {
        // All are kept until the end, so that the system's addresses vary.
        let mut allocations = Vec::new();
        for nbytes in (0..200).chain([1 << 20]) {
            let case = case!("allocate({nbytes})");
            let allocation = case.ok(AlignedAllocator.allocate(nbytes));
            let (data, context) = (
                allocation.data.addr().get(),
                allocation.context.addr().get(),
            );
            case.clone()
                .advice("`nbytes` is the size asked for.")
                .equal(nbytes, allocation.nbytes);
            case.clone()
                .advice("`add` takes a distance: how far is the next multiple?")
                .require(
                    data.is_multiple_of(ALIGNMENT),
                    "`data` at a multiple of 64",
                    format!("{data:#x}"),
                );
            case.advice("An address that is aligned already needs no padding.")
                .require(
                    (context..context + ALIGNMENT).contains(&data),
                    "`data` less than 64 bytes after `context`",
                    format!("data {data:#x}, context {context:#x}"),
                );
            allocations.push(allocation);
        }
        case!("200 allocations")
            .advice("`context` is the pointer before you moved it.")
            .require(
                allocations
                    .iter()
                    .any(|allocation| allocation.context != allocation.data),
                "some padding somewhere",
                "`context` equal to `data` every time",
            );
        for allocation in allocations {
            // SAFETY: each came from this allocator, and is released once.
            unsafe { AlignedAllocator.release(allocation) }
        }
    }

    #[test]
    fn is_zeroed_even_when_memory_is_reused() {
        for _ in 0..20 {
            drop(std::hint::black_box(vec![0xAB_u8; 100 + ALIGNMENT]));
            let case = case!("allocate(100)").advice("Which of `alloc` and `alloc_zeroed` is it?");
            case.equal(
                &[0; 100][..],
                case.ok(Block::new(100, &AlignedAllocator)).bytes(),
            );
        }
    }

    #[test]
    fn too_much_is_an_error() {
        for nbytes in [1 << 60, usize::MAX] {
            let case =
                case!("allocate({nbytes})").advice("The system answers with a null pointer.");
            let error = case.refused(AlignedAllocator.allocate(nbytes), &[&nbytes.to_string()]);
            case.equal(ErrorKind::OutOfMemory, error.kind());
        }
    }
}

mod release {
    use super::*;

    #[test]
    fn happens_once_when_the_last_owner_goes() {
        let allocator = Counting::leak();
        let first = Block::new(100, allocator).unwrap();
        let owners = vec![first, Block::new(0, allocator).unwrap()];
        case!("two blocks moved into a Vec").equal(2, allocator.books().live.len());
        drop(owners);
        let (case, books) = (case!("two dropped blocks"), allocator.books());
        case.clone()
            .advice("Which allocator did they come from?")
            .require(
                books.live.is_empty(),
                "no live allocation",
                format!("{} leaked", books.live.len()),
            );
        case.require(
            books.bad_releases == 0,
            "one release each",
            "a second release",
        );
    }
}

mod reserve {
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
}

mod extend {
    use super::*;

    #[test]
    fn appends_the_bytes_of_any_plain_type() {
        let case = case!("extend(&[7_u8]), extend(&[1.5_f32, -2.0]), then extend::<i64>(&[])")
            .advice("Count bytes, not values. `self.bytes_mut()` ends where the room begins.");
        let mut buffer = Buffer::new(0).unwrap();
        case.ok(buffer.extend(&[7_u8]));
        case.ok(buffer.extend(&[1.5_f32, -2.0]));
        case.ok(buffer.extend::<i64>(&[]));
        let expected = [&[7][..], &1.5_f32.to_ne_bytes(), &(-2.0_f32).to_ne_bytes()].concat();
        case.equal(&expected[..], buffer.bytes());
    }

    #[test]
    fn many_small_additions_move_rarely() {
        let case = case!("1000 calls of extend(&[n])").advice("Let `reserve` do the growing.");
        let allocator = Counting::leak();
        let mut buffer = Buffer::new_in(0, allocator).unwrap();
        (0..1000_u16).for_each(|n| case.ok(buffer.extend(&[n])));
        case.equal(2000, buffer.bytes().len());
        let moves = allocator.books().allocations;
        case.require(moves <= 12, "at most 12 allocations", moves);
    }

    #[test]
    fn passes_on_an_error_and_loses_nothing() {
        let case = case!("extend(&[8_u8; 100]) when the allocator has no memory left")
            .advice("`reserve` can fail. What becomes of its `Result`?");
        let allocator = Counting::leak();
        let mut buffer = Buffer::new_in(0, allocator).unwrap();
        case.ok(buffer.extend(&[7_u8]));
        allocator.exhaust();
        case.refused(buffer.extend(&[8_u8; 100]), &["memory"]);
        case.equal(&[7][..], buffer.bytes());
    }
}

mod scope_guard {
    use std::panic::catch_unwind;
    use std::sync::Mutex;

    use super::*;

    #[test]
    fn acts_at_the_end_of_the_scope_last_first() {
        let log = Mutex::new(Vec::new());
        let note = |word| log.lock().unwrap().push(word);
        let case = case!("two guards and a dismissed one")
            .advice("Move the action out of its `Option` and call it. A dismissed guard has none.");
        {
            let _first = ScopeGuard::new(|| note("first"));
            let _second = ScopeGuard::new(|| note("second"));
            ScopeGuard::new(|| note("dismissed")).dismiss();
            note("body");
        }
        case.equal(vec!["body", "second", "first"], log.into_inner().unwrap());
    }

    #[test]
    fn acts_during_a_panic() {
        let acted = Mutex::new(false);
        let _ = catch_unwind(|| {
            let _guard = ScopeGuard::new(|| *acted.lock().unwrap() = true);
            std::panic::resume_unwind(Box::new("leaving early"));
        });
        let acted = acted
            .into_inner()
            .unwrap_or_else(|poisoned| poisoned.into_inner());
        case!("a scope left by a panic").require(acted, "the action to run", "nothing");
    }
}

mod together {
    use super::*;

    #[test]
    fn a_storage_is_shared_by_its_clones_and_freed_by_the_last() {
        let allocator = Counting::leak();
        let first = Storage::from(Buffer::new_in(4, allocator).unwrap());
        let second = first.clone();
        first.write(1, &[42]).unwrap();
        drop(first);
        let seen = second.read(1, 1, |bytes| Ok(bytes[0])).unwrap();
        case!("a write through another handle").equal(42, seen);
        drop(second);
        case!("live allocations after the last handle").equal(0, allocator.books().live.len());
    }
}

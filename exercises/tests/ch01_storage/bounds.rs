use super::*;

const BYTES: [u8; 5] = [11, 7, 42, 3, 90];

/// Five bytes in use, in a block that has room for more.
fn storage() -> Storage {
    let mut buffer = Buffer::new_in(0, Counting::leak()).unwrap();
    buffer.reserve(16).unwrap();
    buffer.extend(&BYTES).unwrap();
    Storage::from(buffer)
}

#[test]
fn lends_exactly_the_bytes_asked_for() {
    for nbytes in [1, 2, 5, 0] {
        for offset in 0..=BYTES.len() - nbytes {
            let mut case = case!("{nbytes} bytes from offset {offset} of {BYTES:?}");
            let got = storage().read(offset, nbytes, |bytes| Ok(bytes.to_vec()));
            if got.is_err() {
                case =
                    case.advice("A range does not include its end, so it may end at the length.");
            }
            case.equal(&BYTES[offset..][..nbytes], &case.ok(got));
        }
    }
}

#[test]
fn refuses_bytes_past_the_length() {
    for (offset, nbytes) in [(0, 6), (5, 1), (3, 3), (6, 0)] {
        let case = case!("{nbytes} bytes from offset {offset}, with 5 in use and a capacity of 16")
            .advice("Compare the end of the range with the bytes in use.");
        case.refused(storage().read(offset, nbytes, |_| Ok(())), &["outside"]);
    }
}

#[test]
fn refuses_an_end_that_overflows() {
    for (offset, nbytes) in [(usize::MAX, 2), (2, usize::MAX)] {
        let case = case!("{nbytes} bytes from offset {offset}")
            .advice("The sum of these two does not fit in a `usize`.");
        case.refused(storage().read(offset, nbytes, |_| Ok(())), &["outside"]);
    }
}

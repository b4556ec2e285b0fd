use super::*;

#[test]
fn appends_the_bytes_of_any_plain_type() {
    let case = case!("extend(&[7_u8]), extend(&[1.5_f32, -2.0]), then extend::<i64>(&[])")
        .advice("Count bytes, not values. `self.bytes_mut()` ends where the room begins.");
    let mut buffer = Buffer::new_in(0, Counting::leak()).unwrap();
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

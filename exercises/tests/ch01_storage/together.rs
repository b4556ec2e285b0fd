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

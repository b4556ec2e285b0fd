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
    case.advice("`drop` in block.rs runs once for each block, and must call `release` once.")
        .require(
            books.bad_releases == 0,
            "one release each",
            "a second release",
        );
}

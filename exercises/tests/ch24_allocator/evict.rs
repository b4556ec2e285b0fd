use exercises::case;
use minitorch_kernels::cache::Spares;

use crate::{left, spares};

#[test]
fn takes_out_as_few_of_the_oldest_as_it_must() {
    let blocks = [(300, 0), (100, 1), (500, 0), (200, 0)];
    for (limit, count) in [
        (5000, 0),
        (1100, 0),
        (1099, 1),
        (800, 1),
        (700, 2),
        (699, 3),
        (0, 4),
    ] {
        let case = case!(
            "evict({limit}) from the sizes {:?}",
            blocks.map(|(size, _)| size)
        );
        let mut spares = spares(&blocks);
        let evicted: Vec<_> = spares
            .evict(limit)
            .iter()
            .map(|block| block.memory)
            .collect();
        case.clone()
            .advice("These are the positions of the blocks returned. Stop at or under the limit.")
            .equal(Vec::from_iter(0..count), evicted);
        let bytes = blocks[count..].iter().map(|(size, _)| size).sum();
        case.advice("These are the positions that are left, and their bytes. See `remove`.")
            .equal((Vec::from_iter(count..4), bytes), left(spares));
    }
}

#[test]
fn bounds_the_number_of_blocks_too() {
    let count = Spares::<usize>::MOST_BLOCKS + 3;
    let evicted = spares(&vec![(1, 0); count]).evict(usize::MAX);
    case!("how many are evicted from {count} blocks of 1 byte")
        .advice("See `MOST_BLOCKS`.")
        .equal(3, evicted.len());
}

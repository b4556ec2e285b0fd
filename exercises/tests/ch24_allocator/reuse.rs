use exercises::case;

use crate::{left, spares};

#[test]
fn takes_the_newest_of_that_size_and_stream() {
    type Example = (&'static [(usize, usize)], Option<usize>, &'static str);
    let examples: [Example; 7] = [
        (&[], None, ""),
        (&[(1024, 2)], Some(0), "This block fits."),
        (&[(512, 2)], None, "It is too small."),
        (
            &[(4096, 2)],
            None,
            "Most of a larger block would be wasted.",
        ),
        (
            &[(1024, 0)],
            None,
            "Stream 0 may still have work queued on it. See \"Streams\".",
        ),
        (
            &[(1024, 2), (1024, 2), (1024, 2)],
            Some(2),
            "The newest is the last.",
        ),
        (
            &[(1024, 2), (1024, 2), (512, 2), (1024, 1), (2048, 2)],
            Some(1),
            "Look past the misfits.",
        ),
    ];
    for (blocks, expected, advice) in examples {
        let case = case!("take(1024, 2) from the sizes and streams {blocks:?}");
        let mut spares = spares(blocks);
        let taken = spares.take(1024, 2).map(|block| block.memory);
        case.clone()
            .advice(format!("These are positions. {advice}"))
            .equal(expected, taken);

        let others: Vec<_> = (0..blocks.len())
            .filter(|&at| Some(at) != expected)
            .collect();
        let bytes = others.iter().map(|&at| blocks[at].0).sum();
        case.advice("These are the positions that are left, and their bytes. See `remove`.")
            .equal((others, bytes), left(spares));
    }
}

use std::collections::BTreeSet;

use exercises::case;
use minitorch::DType;

use crate::batch::passages;

const TEXT: [u8; 7] = [200, 3, 255, 0, 97, 128, 11];

#[test]
fn every_passage_of_the_text_can_be_drawn() {
    for len in [7, 3, 1] {
        let case = case!("200 passages of {len} bytes from {TEXT:?}");
        let batch = case.ok(passages(&TEXT, 200, len, 5));
        case.equal(
            (DType::I64, &[200, len][..]),
            (batch.dtype(), batch.sizes()),
        );
        let tokens: Vec<i64> = case.ok(batch.to_vec());
        let text = TEXT.map(i64::from);
        let expected: BTreeSet<_> = text.windows(len).collect();
        case!("the different passages among 200 of {len} bytes from {TEXT:?}")
            .equal(expected, tokens.chunks(len).collect());
    }
}

#[test]
fn the_seed_decides_the_places() {
    let case = case!("40 passages with the seeds 1, 1 and 2");
    let tokens = |seed| case.ok(case.ok(passages(&TEXT, 40, 2, seed)).to_vec::<i64>());
    case.require(tokens(1) == tokens(1), "one batch for one seed", "two");
    case.require(tokens(1) != tokens(2), "two batches for two seeds", "one");
}

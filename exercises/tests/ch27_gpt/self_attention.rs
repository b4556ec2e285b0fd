use exercises::case;
use minitorch::Result;
use minitorch::gpt::{KvCache, self_attention};

use crate::{numbers, random, reference};

#[test]
fn a_text_gives_the_same_result_whole_and_in_pieces() -> Result<()> {
    let qkv = random(1, &[1, 7, 3 * 10]);
    let expected = reference::attention(&numbers(&qkv), 2, 5);
    let case = case!("7 tokens and 2 heads of 5, with no cache");
    case.close(
        &expected,
        &numbers(&case.ok(self_attention(&qkv, 2, None))),
        1e-9,
    );

    let mut cache = KvCache::new(7);
    for (start, count) in [(0, 2), (2, 1), (3, 4)] {
        let case = case!("{count} tokens after {start} cached ones");
        let got = case.ok(self_attention(
            &qkv.narrow(1, start, count)?,
            2,
            Some(&mut cache),
        ));
        case.close(&expected[10 * start..][..10 * count], &numbers(&got), 1e-9);
        case!("the number of tokens in the cache").equal(start + count, cache.tokens());
    }
    Ok(())
}

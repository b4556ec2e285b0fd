use exercises::case;
use minitorch::gpt::KvCache;
use minitorch::nn::Module;
use minitorch::{Result, no_grad};

use crate::numbers;
use crate::reference::{self, WIDTH};

#[test]
fn projects_before_and_after_attending() -> Result<()> {
    let block = reference::block()?;
    let x = reference::vectors(5)?;
    let expected = reference::attention_sublayer(&block, &numbers(&x));
    let case = case!("5 tokens of width 6 and 2 heads, with no cache");
    case.close(
        &expected,
        &numbers(&case.ok(block.attention.forward(&x))),
        1e-4,
    );

    let mut cache = KvCache::new(5);
    for (start, count) in [(0, 3), (3, 2)] {
        let case = case!("{count} tokens after {start} cached ones");
        let new = x.narrow(1, start, count)?;
        let got = case.ok(no_grad(|| {
            block.attention.forward_cached(&new, Some(&mut cache))
        }));
        case.close(
            &expected[WIDTH * start..][..WIDTH * count],
            &numbers(&got),
            1e-4,
        );
    }
    Ok(())
}

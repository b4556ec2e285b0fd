use exercises::case;
use minitorch::Result;
use minitorch::gpt::cache::extend;

use crate::{numbers, random};

#[test]
fn returns_a_view_of_all_the_tokens_so_far() -> Result<()> {
    let keys = random(1, &[2, 3, 7, 5]);
    let store = random(2, &[2, 3, 7, 5]);
    let mut len = 0;
    for count in [1, 1, 3, 2] {
        let case = case!("{count} new tokens after {len}, in a store of sizes [2, 3, 7, 5]");
        let got = case.ok(extend(&store, len, &keys.narrow(2, len, count)?));
        len += count;
        case.equal(&[2, 3, len, 5][..], got.sizes());
        case.close(&numbers(&keys.narrow(2, 0, len)?), &numbers(&got), 0.0);
        case.advice("Return a view of the store: a copy would move the whole past for each token.")
            .require(
                got.storage().is(store.storage()),
                "the store's storage",
                "another",
            );
    }
    Ok(())
}

use exercises::case;
use minitorch::gpt::KvCache;
use minitorch::{DType, Device, Result, Tensor};

use crate::{numbers, random};

#[test]
fn returns_all_the_tokens_so_far() -> Result<()> {
    let (keys, values) = (random(1, &[2, 3, 7, 5]), random(2, &[2, 3, 7, 5]));
    let (mut cache, mut len) = (KvCache::new(7), 0);
    for count in [1, 1, 3, 2] {
        let case = case!("{count} new tokens after {len}, in a cache for 7");
        let got = cache.append(&keys.narrow(2, len, count)?, &values.narrow(2, len, count)?);
        let got = case.ok(got);
        len += count;
        case.equal(len as usize, cache.tokens());
        for (all, got) in [(&keys, got.0), (&values, got.1)] {
            case.equal(&[2, 3, len as usize, 5][..], got.sizes());
            case.close(&numbers(&all.narrow(2, 0, len)?), &numbers(&got), 0.0);
        }
    }
    Ok(())
}

#[test]
fn earlier_tokens_stay_where_they_are() {
    let (mut cache, new) = (KvCache::new(5), random(1, &[1, 2, 1, 3]));
    let case = case!("two tokens, one after the other")
        .advice("Allocate the stores at the first call only.");
    let [first, second] = [(); 2].map(|()| case.ok(cache.append(&new, &new)).0);
    case.require(
        first.storage().is(second.storage()),
        "two views of one storage",
        "two storages",
    );
}

#[test]
fn the_stores_have_the_dtype_and_device_of_the_keys() -> Result<()> {
    let new = Tensor::empty_with([1, 2, 1, 3], DType::F16, Device::Meta, None)?;
    let case = case!("float16 keys and values on Meta");
    let (keys, values) = case.ok(KvCache::new(5).append(&new, &new));
    for got in [keys, values] {
        case.equal((DType::F16, Device::Meta), (got.dtype(), got.device()));
    }
    Ok(())
}

use exercises::case;
use minitorch::dispatch::trace;
use minitorch::gpt::causal_attention;
use minitorch::{DType, Device, Result, Tensor};

use crate::{numbers, random, reference};

#[test]
fn the_queries_belong_to_the_last_tokens() -> Result<()> {
    for (new, all) in [(1, 1), (2, 2), (1, 2), (2, 3), (3, 7)] {
        let qkv = random(1, &[1, 1, all, 3 * 4]);
        let expected = reference::attention(&numbers(&qkv), 1, 4);
        let query = qkv.narrow(3, 0, 4)?.narrow(2, all - new, new)?;
        let case = case!(
            "{new} queries and {all} keys, so that the first query sees keys 0 to {}",
            all - new
        );
        let got = causal_attention(&query, &qkv.narrow(3, 4, 4)?, &qkv.narrow(3, 8, 4)?);
        case.close(&expected[4 * (all - new)..], &numbers(&case.ok(got)), 1e-9);
    }
    Ok(())
}

#[test]
fn the_common_cases_pass_no_mask() -> Result<()> {
    let keys = random(1, &[1, 1, 3, 2]);
    for (new, is_causal) in [(3, true), (1, false)] {
        let query = keys.narrow(2, 0, new)?;
        let (_, expected) = trace(|| {
            query
                .scaled_dot_product_attention_options(&keys, &keys)
                .is_causal(is_causal)
                .call()
        });
        let (_, got) = trace(|| causal_attention(&query, &keys, &keys));
        let count =
            |calls: &minitorch::dispatch::Trace| calls.to_string().matches("aten::where").count();
        case!("{new} queries and 3 keys").require(
            count(&got) == count(&expected),
            "a call with no `attn_mask`",
            "the operators that apply a mask",
        );
    }
    Ok(())
}

#[test]
fn works_on_the_queries_device() -> Result<()> {
    let keys = Tensor::empty_with([1, 1, 3, 2], DType::F32, Device::Meta, None)?;
    case!("2 queries and 3 keys on Meta")
        .advice("A tensor that you make must be on `query.device()`.")
        .ok(causal_attention(&keys.narrow(2, 0, 2)?, &keys, &keys));
    Ok(())
}

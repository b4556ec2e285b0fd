use exercises::case;
use minitorch::Result;
use minitorch::nn::Module;

use crate::{numbers, reference};

#[test]
fn has_gelu_between_its_layers() -> Result<()> {
    let block = reference::block()?;
    let x = reference::vectors(5)?;
    let expected = reference::mlp_sublayer(&block, &numbers(&x));
    let case = case!("5 tokens of width 6");
    let got = numbers(&case.ok(block.mlp.forward(&x)));
    case.close(&expected, &got, 1e-2);
    case.advice("That is close. GPT-2 uses the \"tanh\" approximation of GELU.")
        .close(&expected, &got, 2e-5);
    Ok(())
}

use exercises::case;
use minitorch::gpt::{Config, TransformerBlock};

use crate::reference::deviation;

#[test]
fn has_the_sizes_and_the_first_weights_of_gpt_2() {
    let mut config = Config::new(11, 9, 70, 8, 5);
    config.eps = 0.25;
    let case =
        case!("a block with a width of 70, 5 heads and an eps of 0.25, in a model of 8 layers");
    let block = case.ok(TransformerBlock::new(&config));
    case.equal(5, block.attention.heads);
    for norm in [&block.attention_norm, &block.mlp_norm] {
        case.equal((&[70][..], 0.25), (norm.weight.sizes(), norm.eps));
    }
    for (name, projection, sizes, expected) in [
        ("attention.qkv", &block.attention.qkv, [70, 210], 0.02),
        ("attention.output", &block.attention.output, [70, 70], 0.005),
        ("mlp.hidden", &block.mlp.hidden, [70, 280], 0.02),
        ("mlp.output", &block.mlp.output, [280, 70], 0.005),
    ] {
        case!("the sizes of {name}, at a width of 70").equal(&sizes[..], projection.weight.sizes());
        let got = deviation(&projection.weight);
        case!("the standard deviation of {name}, with 8 layers").require(
            (got / expected - 1.0).abs() < 0.08,
            format!("about {expected}"),
            got,
        );
    }
}

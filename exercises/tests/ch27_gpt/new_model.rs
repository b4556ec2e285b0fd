use exercises::case;
use minitorch::fake_mode;
use minitorch::gpt::{Config, Gpt};
use minitorch::nn::Module;

use crate::reference::{deviation, parameter};

#[test]
fn has_a_row_for_each_token_and_each_position() {
    let case = case!("a vocabulary of 401, a context of 301, a width of 14 and 3 layers");
    let model = case.ok(Gpt::new(Config::new(401, 301, 14, 3, 2)));
    case!("the number of blocks, for 3 layers").equal(3, model.caches(1).len());
    for (name, rows) in [
        ("transformer.wte.weight", 401),
        ("transformer.wpe.weight", 301),
    ] {
        let table = parameter(&model, name);
        case.equal(
            (name, &[rows, 14][..], true),
            (name, table.sizes(), table.requires_grad()),
        );
        let got = deviation(&table);
        case!("the standard deviation of {name}").require(
            (0.018..0.022).contains(&got),
            "about 0.02",
            got,
        );
    }
}

#[test]
fn the_smallest_gpt_2_has_124_million_parameters() {
    let case = case!("the number of parameters of the default model");
    let model = case.ok(fake_mode(|| Gpt::new(Config::default())));
    case.equal(
        124_439_808,
        model
            .parameters()
            .iter()
            .map(|it| it.numel())
            .sum::<usize>(),
    );
}

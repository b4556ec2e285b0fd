use exercises::case;
use minitorch::gpt::our_name;

#[test]
fn a_parameter_has_the_prefix_once() {
    for name in ["wte.weight", "ln_f.bias", "h.11.mlp.c_fc.weight"] {
        let ours = format!("transformer.{name}");
        for given in [name, &ours] {
            case!("{given}").equal(Some(&ours), our_name(given).as_ref());
        }
    }
}

#[test]
fn what_is_not_a_parameter_is_left_out() {
    for name in [
        "h.0.attn.bias",
        "h.11.attn.masked_bias",
        "lm_head.weight",
        "training.losses",
    ] {
        for given in [name, &format!("transformer.{name}")] {
            case!("{given}").equal(None, our_name(given));
        }
    }
}

#[test]
fn a_projection_s_bias_is_not_a_mask() {
    let name = "transformer.h.0.attn.c_attn.bias";
    case!("{name}")
        .advice("This is the bias of `qkv`. A mask's name has a dot before `attn.bias`.")
        .equal(Some(name), our_name(name).as_deref());
}

//! The sizes of a model, and the `config.json` that holds them.

use serde_json::{Value, json};

use crate::{Error, ErrorKind, Result, bail, ensure};

const MAX_LAYERS: usize = 1024;
/// Far beyond any model, and small enough that no product of sizes overflows.
const MAX_SIZE: usize = 1 << 24;

/// The sizes of a [`Gpt`](super::Gpt). The default is the smallest GPT-2.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Config {
    /// How many different tokens there are.
    pub vocabulary: usize,
    /// The most tokens that the model can look at.
    pub context: usize,
    /// How many numbers stand for a token.
    pub width: usize,
    /// How many blocks there are.
    pub layers: usize,
    /// How many heads of attention share the width.
    pub heads: usize,
    /// What layer normalisation adds to the variance.
    pub eps: f64,
    /// The token that ends a text, if there is one.
    pub end_token: Option<i64>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            end_token: Some(50256),
            ..Self::new(50257, 1024, 768, 12, 12)
        }
    }
}

impl Config {
    /// Describes a model with no end token.
    pub fn new(
        vocabulary: usize,
        context: usize,
        width: usize,
        layers: usize,
        heads: usize,
    ) -> Self {
        Self {
            vocabulary,
            context,
            width,
            layers,
            heads,
            eps: 1e-5,
            end_token: None,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let Self {
            vocabulary,
            context,
            width,
            layers,
            heads,
            ..
        } = *self;
        ensure!(
            [vocabulary, context, width]
                .iter()
                .all(|size| (1..=MAX_SIZE).contains(size))
                && (1..=MAX_LAYERS).contains(&layers),
            Value,
            "got a vocabulary of {vocabulary}, a context of {context}, a width of {width} and \
             {layers} layers.\nExpected sizes from 1 to {MAX_SIZE}, and 1 to {MAX_LAYERS} layers."
        );
        ensure!(
            width.is_multiple_of(heads),
            Value,
            "{heads} heads cannot share a width of {width}.\nExpected a divisor of the width."
        );
        Ok(())
    }

    pub(super) fn from_json(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let json: Value = serde_json::from_str(text).map_err(|error| {
            let message = format!("it is not JSON: {error}.\nDownload or copy it again.");
            Error::new(ErrorKind::Value, message).caused_by(error)
        })?;
        for (key, only) in fixed_settings() {
            ensure!(
                json[key] == only || (json[key].is_null() && key != "model_type"),
                NotImplemented,
                "its {key} is {}.\nExpected {only}, as in GPT-2; try distilbert/distilgpt2.",
                json[key]
            );
        }
        let size = |key: &str| match json[key].as_u64() {
            Some(size) => Ok(size as usize),
            None => bail!(
                Value,
                "its {key} is {}.\nExpected a whole number.",
                json[key]
            ),
        };
        Ok(Self {
            vocabulary: size("vocab_size")?,
            context: size("n_positions")?,
            width: size("n_embd")?,
            layers: size("n_layer")?,
            heads: size("n_head")?,
            eps: json["layer_norm_epsilon"]
                .as_f64()
                .unwrap_or(Self::default().eps),
            end_token: json["eos_token_id"].as_i64(),
        })
    }

    pub(super) fn to_json(self) -> String {
        let mut json = json!({
            "architectures": ["GPT2LMHeadModel"],
            "vocab_size": self.vocabulary,
            "n_positions": self.context,
            "n_embd": self.width,
            "n_layer": self.layers,
            "n_head": self.heads,
            "layer_norm_epsilon": self.eps,
            "bos_token_id": self.end_token,
            "eos_token_id": self.end_token,
            "attn_pdrop": 0.0,
            "embd_pdrop": 0.0,
            "resid_pdrop": 0.0,
        });
        for (key, only) in fixed_settings() {
            json[key] = only;
        }
        format!("{json:#}\n")
    }
}

/// The settings of which we have one value only. Another would give wrong logits, and no error.
fn fixed_settings() -> [(&'static str, Value); 5] {
    [
        ("model_type", json!("gpt2")),
        ("activation_function", json!("gelu_new")),
        ("scale_attn_weights", json!(true)),
        ("scale_attn_by_inverse_layer_idx", json!(false)),
        ("tie_word_embeddings", json!(true)),
    ]
}

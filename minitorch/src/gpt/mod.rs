//! GPT-2, made of the library's ordinary operators.
//!
//! Its parameters and its files are those of `GPT2LMHeadModel` in the transformers library. It has
//! no dropout.

mod attention;
mod block;
pub mod cache;
mod config;
mod files;
mod generate;
mod mlp;
mod model;
mod projection;
mod sampling;
mod training;

pub use attention::{MultiHeadAttention, by_heads, causal_attention, self_attention};
pub use block::TransformerBlock;
pub use cache::KvCache;
pub use config::Config;
pub use files::our_name;
pub use generate::Generation;
pub use mlp::Mlp;
pub use model::Gpt;
pub use projection::Projection;
pub use sampling::Sampling;
pub use training::learning_rate;

//! Chapter 6: schemas, fake tensors, and an operator of your own.

mod aliases;
mod arguments;
mod bind;
#[path = "../support/borrowed.rs"]
mod borrowed;
mod custom_op;
#[path = "../../../minitorch/examples/nearest/distances.rs"]
mod distances;
mod fake;
mod meta_kernel;
mod opcheck;
mod place;
mod together;
mod types;

use minitorch::layout::Layout;
use minitorch::library::Annotated;
use minitorch::{DType, Device, Tensor, fake_mode};

/// Makes a fake tensor without calling an operator.
fn fake_on(device: Device, sizes: &[usize], dtype: DType) -> Tensor {
    fake_mode(|| Tensor::allocate(Layout::contiguous(sizes).unwrap(), dtype, device)).unwrap()
}

/// Writes a type's mark as it stands between the parentheses.
fn mark(kind: &Annotated) -> String {
    let Some(alias) = &kind.alias else {
        return String::new();
    };
    let write = if alias.is_write { "!" } else { "" };
    format!(
        "{}{write}{}",
        alias.set,
        if alias.escapes { " -> *" } else { "" }
    )
}

/// Returns the part of `text` from the `^` under it in an error's message to its end.
fn marked<'a>(text: &'a str, error: &minitorch::Error) -> &'a str {
    let column = error
        .to_string()
        .lines()
        .find_map(|line| line.strip_prefix("  ")?.find('^'));
    column
        .and_then(|column| text.get(column..))
        .unwrap_or("(the error has no mark)")
}

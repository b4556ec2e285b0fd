use std::panic::catch_unwind;

use exercises::case;
use minitorch::dtype::{Category, category};
use minitorch::iterator::result_type;
use minitorch::layout::{Layout, broadcast_sizes};
use minitorch::{DType, Result, Tensor, ensure};

use crate::my_test::check_hypot;

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    Overflows,
    NanAtZero,
    NanBeatsInfinity,
    NoBroadcast,
    NoEmpty,
    IgnoresStrides,
    NoPromotion,
    TakesIntegers,
}

const FLAWS: [(Flaw, &str); 8] = [
    (Flaw::Overflows, "overflows for large operands"),
    (Flaw::NanAtZero, "divides 0 by 0"),
    (
        Flaw::NanBeatsInfinity,
        "passes on every NaN, whatever the other operand is",
    ),
    (Flaw::NoBroadcast, "needs operands of the same sizes"),
    (Flaw::NoEmpty, "needs at least one element"),
    (
        Flaw::IgnoresStrides,
        "reads its operands as if they were contiguous",
    ),
    (
        Flaw::NoPromotion,
        "gives its result the first operand's dtype",
    ),
    (Flaw::TakesIntegers, "accepts operands that PyTorch refuses"),
];

/// Computes on the host, with the standard library's `hypot`.
fn hypot(flaw: Option<Flaw>, x: &Tensor, y: &Tensor) -> Result<Tensor> {
    let has = |wanted| flaw == Some(wanted);
    let mut dtype = result_type(&[x, y]).unwrap();
    if has(Flaw::TakesIntegers) && category(dtype) < Category::Float {
        dtype = DType::F32;
    }
    ensure!(
        category(dtype) == Category::Float,
        NotImplemented,
        "hypot: it takes no {dtype}."
    );
    ensure!(
        !has(Flaw::NoBroadcast) || x.sizes() == y.sizes(),
        Runtime,
        "the sizes differ."
    );
    let sizes = broadcast_sizes(x.sizes(), y.sizes())?;
    ensure!(
        !has(Flaw::NoEmpty) || !sizes.contains(&0),
        Runtime,
        "there are no elements."
    );

    let read = |side: &Tensor| {
        let misread = || side.with_layout(Layout::contiguous(side.sizes())?);
        let side = if has(Flaw::IgnoresStrides) {
            misread()?
        } else {
            side.clone()
        };
        side.expand(&sizes[..])?
            .to_dtype(DType::F64)?
            .to_vec::<f64>()
    };
    let largest = minitorch::dtype::finfo(dtype)?.max;
    let one = |(x, y): (f64, f64)| match flaw {
        Some(Flaw::Overflows) if x * x + y * y > largest => f64::INFINITY,
        Some(Flaw::NanAtZero) if x == 0.0 && y == 0.0 => f64::NAN,
        Some(Flaw::NanBeatsInfinity) if x.is_nan() || y.is_nan() => f64::NAN,
        _ => x.hypot(y),
    };
    let values: Vec<_> = read(x)?.into_iter().zip(read(y)?).map(one).collect();
    let dtype = if has(Flaw::NoPromotion) {
        x.dtype()
    } else {
        dtype
    };
    Tensor::from_slice(&values, &sizes)?.to_dtype(dtype)
}

#[test]
fn accepts_the_right_hypot_and_catches_wrong_ones() {
    let right = case!("a right hypot").advice("Your test must accept this one. Ask PyTorch.");
    right.ok(check_hypot(&|x, y| hypot(None, x, y)));
    drop(right);
    let passes = |flaw| {
        matches!(
            catch_unwind(|| check_hypot(&|x, y| hypot(flaw, x, y))),
            Ok(Ok(()))
        )
    };
    if let Some((_, flaw)) = FLAWS.iter().find(|(flaw, _)| passes(Some(*flaw))) {
        case!("a hypot that {flaw}")
            .advice("Which operands would show this? See \"Step 2\" in chapter 21.")
            .fail("your test to fail", "a pass");
    }
}

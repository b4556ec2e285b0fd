//! First and second derivatives against finite differences, for real and complex numbers.

use exercises::{case, random_f64};
use minitorch::autograd::{gradcheck, gradgradcheck};
use minitorch::{Result, Tensor, subscript};

type Function = fn(&Tensor) -> Result<Tensor>;

fn places() -> Result<Tensor> {
    Tensor::from_slice(&[2_i64, 0, 2, 1], &[4])
}

/// Each takes sizes `[3, 5]`.
const FOR_ANY_NUMBERS: &[(&str, Function)] = &[
    ("mean", |x| x.mean_dims([0])),
    ("var", |x| x.var_with([1], 0, false)),
    ("std", |x| x.std()),
    ("cumsum", |x| x.cumsum(1)),
    ("flip", |x| x.flip([0, 1])),
    ("cat", |x| {
        Tensor::cat_with(&[x.clone(), x.narrow(1, 1, 2)?], 1)
    }),
    ("index_select", |x| x.index_select(1, &places()?)),
    ("index", |x| x.at(&subscript![&places()?, &places()?])),
    ("index_put", |x| {
        x.index_put_with(&[places()?], &x.select(0, 1)?, true)
    }),
    ("scatter_add", |x| {
        x.scatter_add(1, &places()?.expand([2, 4])?, x)
    }),
    ("matmul", |x| x.view([3, 1, 1, 5])?.matmul(&x.unsqueeze(2)?)),
];

const FOR_REAL_NUMBERS: &[(&str, Function)] = &[
    ("prod", |x| x.prod_dim(1)),
    ("logsumexp", |x| x.logsumexp([0])),
    ("topk", |x| Ok(x.topk(2)?.0)),
    ("amin", |x| x.amin([0])),
];

fn check(functions: &[(&str, Function)], x: &Tensor) -> Result<()> {
    for (name, function) in functions {
        // Squaring gives a linear function a second derivative to get wrong.
        let squared = |inputs: &[Tensor]| function(&inputs[0]).and_then(|y| y.mul(&y));
        let inputs = [x.deep_clone()?.requires_grad_(true)?];
        let case = case!("{name} of {x}");
        case.ok(gradcheck(squared, &inputs));
        case.ok(gradgradcheck(squared, &inputs));
    }
    Ok(())
}

#[test]
fn of_real_numbers() -> Result<()> {
    let x = Tensor::from_slice(&random_f64(1, 15), &[3, 5])?;
    check(FOR_ANY_NUMBERS, &x)?;
    check(FOR_REAL_NUMBERS, &x)
}

#[test]
fn of_complex_numbers() -> Result<()> {
    check(
        FOR_ANY_NUMBERS,
        &Tensor::from_slice(&random_f64(2, 30), &[3, 5, 2])?.view_as_complex()?,
    )
}

#[test]
fn of_products_with_no_zero_one_and_two() -> Result<()> {
    let x = Tensor::from_slice(&random_f64(3, 15), &[3, 5])?;
    x.assign(&subscript![1.., 4], 0)?;
    x.assign(&subscript![2, 1], 0)?;
    // The 1 keeps the square's slope from vanishing with the product.
    check(&[("prod", |x| x.prod_dim(1)?.add(1))], &x)
}

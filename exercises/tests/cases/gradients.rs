//! Faults in the backward pass.

use minitorch::autograd::Graph;
use minitorch::subscript;

use super::*;

fn leaf(x: Tensor) -> Tensor {
    x.requires_grad_(true).unwrap()
}

/// Returns a leaf's gradient, and clears it for the next pass.
fn gradient(x: &Tensor) -> Result<Tensor> {
    let gradient = x.take_grad().expect("backward has reached this leaf");
    assert_eq!((gradient.sizes(), gradient.dtype()), (x.sizes(), x.dtype()));
    Ok(gradient)
}

/// <https://github.com/pytorch/pytorch/issues/8940>
#[test]
fn a_power_with_a_0_in_it_has_a_gradient_of_0() -> Result<()> {
    for place in places(FLOATS) {
        let x = leaf(place.vector(&[0, -3]));
        for power in [x.pow(0)?, x.pow(0.0)?, x.pow(place.vector(&[0, 0]))?] {
            power.sum()?.backward()?;
            place.expect("the gradient of x ** 0", gradient(&x), &[0, 0]);
        }
        let exponent = leaf(place.vector(&[0, 2]));
        for base in [place.vector(&[0, 0]), Tensor::wrapped_number(0)?] {
            base.pow(&exponent)?.sum()?.backward()?;
            place.expect("the gradient of 0 ** x", gradient(&exponent), &[0, 0]);
        }
    }
    Ok(())
}

/// <https://github.com/tracel-ai/burn/issues/181>
#[test]
fn a_broadcast_gradient_is_summed_back() -> Result<()> {
    let operators: [(&str, Binary, [i32; 2], [i32; 3]); 5] = [
        (
            "column + row",
            |column, row| column.add(row),
            [3, 3],
            [2, 2, 2],
        ),
        (
            "row + column",
            |column, row| row.add(column),
            [3, 3],
            [2, 2, 2],
        ),
        (
            "column - row",
            |column, row| column.sub(row),
            [3, 3],
            [-2, -2, -2],
        ),
        (
            "row * column",
            |column, row| row.mul(column),
            [9, 9],
            [6, 6, 6],
        ),
        (
            "where",
            |column, row| column.r#where(&column.lt(row)?, row),
            [2, 1],
            [2, 1, 0],
        ),
    ];
    for place in places(FLOATS) {
        let column = leaf(place.vector(&[2, 4]).view([2, 1])?);
        for sizes in [&[1, 3][..], &[3]] {
            let row = leaf(place.vector(&[1, 3, 5]).view(sizes)?);
            for (name, operator, of_column, of_row) in operators {
                operator(&column, &row)?.sum()?.backward()?;
                place.expect(name, gradient(&column), &of_column);
                place.expect(name, gradient(&row), &of_row);
            }
        }
    }
    Ok(())
}

/// <https://github.com/pytorch/pytorch/issues/1528>
#[test]
fn a_repeated_index_adds_its_gradients() -> Result<()> {
    for place in places(FLOATS) {
        let (x, index) = (leaf(place.vector(&[0, 0, 0])), place.indices(&[2, 0, 2]));
        for (name, picked) in [
            ("x[index]", x.at(&subscript![&index])?),
            (
                "x[index], from either end",
                x.at(&subscript![&place.indices(&[2, 0, -1])])?,
            ),
            ("index_select", x.index_select(0, &index)?),
            ("gather", x.gather(0, &index)?),
            ("embedding", x.view([3, 1])?.embedding(&index)?.view([3])?),
        ] {
            picked.backward_with(Some(&place.vector(&[1, 10, 100])), Graph::Free)?;
            place.expect(name, gradient(&x), &[10, 0, 101]);
        }
    }
    Ok(())
}

/// <https://github.com/pytorch/pytorch/issues/68425>
#[test]
fn where_does_not_shield_a_gradient_from_the_other_branch() -> Result<()> {
    for place in places(FLOATS) {
        let x = leaf(place.vector(&[0, 1000]));
        let (small, large) = (x.lt(1)?, x.ge(1)?);
        for (name, result, expected) in [
            ("where", x.exp()?.r#where(&small, x.mul(3)?)?, [1.0, NAN]),
            (
                "where, swapped",
                x.mul(3)?.r#where(&large, x.exp()?)?,
                [1.0, NAN],
            ),
            ("masked_fill", x.exp()?.masked_fill(&large, 0)?, [1.0, NAN]),
            (
                "the cure",
                x.r#where(&small, 0)?.exp()?.r#where(&small, x.mul(3)?)?,
                [1.0, 3.0],
            ),
        ] {
            result.sum()?.backward()?;
            place.expect(name, gradient(&x), &expected);
        }
    }
    Ok(())
}

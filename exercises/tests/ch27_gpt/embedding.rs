use exercises::case;
use minitorch::{Result, Tensor};

use crate::{numbers, random};

#[test]
fn each_index_becomes_its_row() -> Result<()> {
    let table = random(1, &[5, 3]);
    let rows = numbers(&table);
    let all = Tensor::from_slice(&[4_i64, 0, 2, 4, 1, 3], &[2, 3])?;
    let (first, none) = (all.select(0, 0)?, all.narrow(1, 0, 0)?);
    for indices in [first.select(0, 0)?, first, all.t()?, all, none] {
        let list: Vec<i64> = indices.to_vec()?;
        let case = case!(
            "a table [5, 3], and indices {list:?} of sizes {:?}",
            indices.sizes()
        )
        .advice("The result has the indices' sizes, and then the width.");
        let got = case.ok(table.embedding(&indices));
        case.equal(&[indices.sizes(), &[3]].concat()[..], got.sizes());
        let expected = list
            .iter()
            .flat_map(|&index| &rows[3 * index as usize..][..3]);
        case.equal(expected.copied().collect(), numbers(&got));
    }
    Ok(())
}

#[test]
fn an_index_outside_the_table_is_an_error() -> Result<()> {
    for index in [5_i64, -1] {
        let result = random(1, &[5, 3]).embedding(&Tensor::from_slice(&[index], &[1])?);
        case!("a table of 5 rows, and the index {index}")
            .advice("No token has such a number, so it must not count from the end.")
            .refused(result, &["out of range"]);
    }
    Ok(())
}

#[test]
fn a_row_that_is_used_twice_gets_both_gradients() -> Result<()> {
    let table = random(1, &[3, 1]).requires_grad_(true)?;
    let case = case!("indices [2, 0, 2] with gradients [1, 10, 100]")
        .advice("Use operators alone: autograd cannot follow numbers through a `Vec`.");
    let rows = case.ok(table.embedding(&Tensor::from_slice(&[2_i64, 0, 2], &[3])?));
    case.ok(rows
        .mul(Tensor::from_slice(&[1.0, 10.0, 100.0], &[3, 1])?)?
        .sum()?
        .backward());
    case.equal(
        Some(vec![10.0, 0.0, 101.0]),
        table.grad().as_ref().map(numbers),
    );
    Ok(())
}

#[test]
fn the_size_of_the_table_costs_nothing() -> Result<()> {
    let row = random(1, &[1, 2]);
    let case = case!("one index into a table of 2^56 rows, made by `expand`")
        .advice("Touch only the rows that are asked for. See \"Tokens become vectors\".");
    let got = row
        .expand([1_usize << 56, 2])?
        .embedding(&Tensor::from_slice(&[7_i64], &[1])?);
    case.equal(numbers(&row), numbers(&case.ok(got)));
    Ok(())
}

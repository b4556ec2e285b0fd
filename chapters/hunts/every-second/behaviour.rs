//! The course's tests of your fix. They tell more than the report does, so read them last.

use exercises::{case, random_f64};
use minitorch::{Result, Tensor};

const BATCH: usize = 3;

/// Batches of `rows` by `cols` matrices that lie in memory in different ways.
fn batches(seed: u64, rows: usize, cols: usize) -> Result<Vec<(&'static str, Tensor)>> {
    let random =
        |sizes: [usize; 3]| Tensor::from_slice(&random_f64(seed, sizes.iter().product()), &sizes);
    Ok(vec![
        ("a contiguous batch", random([BATCH, rows, cols])?),
        (
            "a broadcast batch",
            random([1, rows, cols])?.expand([BATCH, rows, cols])?,
        ),
        (
            "every second matrix",
            random([2 * BATCH, rows, cols])?.slice_with(0, 1, None, 2)?,
        ),
        (
            "some columns of each matrix",
            random([BATCH, rows, cols + 3])?.narrow(2, 1, cols)?,
        ),
    ])
}

#[test]
fn each_product_is_that_of_its_two_matrices() -> Result<()> {
    for (left, a) in batches(1, 2, 5)? {
        for (right, b) in batches(2, 5, 3)? {
            let mut expected = Vec::new();
            for index in 0..BATCH as i64 {
                let product = a.select(0, index)?.mm(&b.select(0, index)?)?;
                expected.extend(product.to_vec::<f64>()?);
            }
            let case = case!("{left} times {right}");
            case.close(&expected, &a.bmm(&b)?.to_vec::<f64>()?, 1e-12);
            case.close(&expected, &a.matmul(&b)?.to_vec::<f64>()?, 1e-12);
        }
    }
    Ok(())
}

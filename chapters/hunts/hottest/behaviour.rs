//! The course's tests of your fix. They tell more than the report does, so read them last.

use exercises::{case, random_f32};
use minitorch::{Result, Tensor};

const ORDERS: [[i64; 3]; 6] = [
    [0, 1, 2],
    [0, 2, 1],
    [1, 0, 2],
    [1, 2, 0],
    [2, 0, 1],
    [2, 1, 0],
];

#[test]
fn positions_count_in_row_major_order() -> Result<()> {
    for order in ORDERS {
        for seed in 0..4 {
            let x = Tensor::from_slice(&random_f32(seed, 30), &[2, 3, 5])?.permute(order)?;
            let values = x.to_vec::<f32>()?;
            let at = |position: Tensor| position.item::<i64>().map(|it| values[it as usize]);
            let largest = values.iter().copied().fold(f32::MIN, f32::max);
            let smallest = values.iter().copied().fold(f32::MAX, f32::min);

            let tensor = format!("a 2 by 3 by 5 tensor, permuted by {order:?}");
            case!("the element at argmax of {tensor}").equal(largest, at(x.argmax(None)?)?);
            case!("the element at argmin of {tensor}").equal(smallest, at(x.argmin(None)?)?);
        }
    }
    Ok(())
}

#[test]
fn other_reductions_still_work() -> Result<()> {
    let x = Tensor::from_slice(&[11_i64, 12, 31, 14, 15, 16], &[2, 3])?.t()?;
    case!("the sum of a transposed table").equal(99, x.sum()?.item::<i64>()?);
    let positions = x.argmax_with(1, false)?.to_vec::<i64>()?;
    case!("argmax of each row of a transposed table").equal(vec![1, 1, 0], positions);
    Ok(())
}

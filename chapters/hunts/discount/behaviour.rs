//! The course's tests of your fix. They tell more than the report does, so read them last.

use exercises::case;
use minitorch::{Result, Tensor};

const VALUES: [i32; 6] = [7, -3, 11, 4, 0, 29];

#[test]
fn an_element_keeps_its_value_in_any_rank() -> Result<()> {
    let x = Tensor::from_slice(&VALUES, &[6])?;
    for rank in 0..4 {
        let sizes = vec![1_i64; rank];
        for (index, value) in VALUES.into_iter().enumerate() {
            let element = x.select(0, index as i64)?;
            let case = case!("element {index} of {VALUES:?}, given the sizes {sizes:?}");
            case.equal(vec![value], element.view(&sizes[..])?.to_vec::<i32>()?);
            case.equal(vec![value], element.reshape(&sizes[..])?.to_vec::<i32>()?);
        }
    }
    Ok(())
}

#[test]
fn a_write_reaches_that_element_alone() -> Result<()> {
    let x = Tensor::from_slice(&VALUES, &[2, 3])?;
    x.select(0, 1)?.select(0, 1)?.reshape([-1])?.fill_(50)?;
    let case = case!("filling the reshaped element [1, 1] of a 2 by 3 tensor with 50")
        .advice("Where `reshape` can return a view, it must not copy.");
    case.equal(vec![7, -3, 11, 4, 50, 29], x.to_vec::<i32>()?);
    Ok(())
}

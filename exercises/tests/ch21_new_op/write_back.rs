//! What the CPU's kernel writes to an operand reaches the device.

use exercises::case;
use minitorch::{Result, Tensor};

use crate::toy::{cpu_only, on_toy};

#[test]
fn a_write_in_place_reaches_the_device() -> Result<()> {
    let x = on_toy(&[4.0, -1.0, 7.0])?;
    let case = case!("x = [4, -1, 7] on toy, after x.neg_()");
    case.ok(x.neg_());
    case.equal(vec![-4.0, 1.0, -7.0], x.to_vec::<f32>()?);
    Ok(())
}

#[test]
fn a_write_to_a_view_leaves_the_rest_alone() -> Result<()> {
    let x = on_toy(&[4.0, -1.0, 7.0, 5.0])?;
    let case = case!("x = [4, -1, 7, 5] on toy, after x[1:3].neg_()");
    case.ok(x.narrow(0, 1, 2)?.neg_());
    case.advice("Outside the view's span, the storage's copy was never filled.")
        .equal(vec![4.0, 1.0, -7.0, 5.0], x.to_vec::<f32>()?);
    Ok(())
}

#[test]
fn every_written_operand_is_copied_and_no_other() -> Result<()> {
    let read = on_toy(&[2.0, 3.0])?;
    let x = on_toy(&[4.0, -1.0, 7.0, 5.0])?;
    let y = on_toy(&[10.0, 20.0])?;
    let schema = "toy::scale(Tensor by, Tensor(a!) a, Tensor(b!) b, Tensor(c!) c) -> ()";
    let scale = cpu_only(schema, |call| {
        let by: &Tensor = call.arg(0)?;
        for target in call.tensors().skip(1) {
            target.mul_(by)?;
        }
        Ok(Vec::new())
    })?;
    let version = read.storage().version();
    let operands = [&read, &x.narrow(0, 0, 2)?, &y, &x.narrow(0, 2, 2)?];

    let case = case!("both halves of [4, -1, 7, 5], and [10, 20], times [2, 3] in one call");
    case.ok(scale(&operands.map(Into::into)));
    case.equal(vec![8.0, -3.0, 14.0, 15.0], x.to_vec::<f32>()?);
    case.equal(vec![20.0, 60.0], y.to_vec::<f32>()?);
    case!("the version of an operand that was only read").equal(version, read.storage().version());
    Ok(())
}

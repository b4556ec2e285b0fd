//! The results of a call that fell back share memory as they did on the CPU.

use exercises::case;
use minitorch::{Device, Result, Tensor};

use crate::toy::{TOY, cpu_only, on_toy};

#[test]
fn an_operand_comes_back_as_itself() -> Result<()> {
    let x = on_toy(&[4.0, -1.0])?;
    let y = on_toy(&[7.0])?;
    let second = cpu_only("toy::second(Tensor x, Tensor(a) y) -> Tensor(a)", |call| {
        let y: &Tensor = call.arg(1)?;
        Ok(vec![y.clone()])
    })?;
    let case = case!("an operator that returns its second operand");
    let got = case.ok(second(&[(&x).into(), (&y).into()]));
    case.require(got[0].is(&y), "the operand itself", "another tensor");
    Ok(())
}

#[test]
fn a_view_of_an_operand_shares_its_storage() -> Result<()> {
    let x = on_toy(&[9.0])?;
    let y = on_toy(&[4.0, -1.0, 7.0])?;
    let tail = cpu_only("toy::tail(Tensor x, Tensor(a) y) -> Tensor(a)", |call| {
        let y: &Tensor = call.arg(1)?;
        Ok(vec![y.narrow(0, 1, 2)?])
    })?;
    let case = case!("an operator that returns y[1:], where y is [4, -1, 7]");
    let got = case.ok(tail(&[(&x).into(), (&y).into()]));
    case.require(
        got[0].storage().is(y.storage()),
        "a view of y",
        "another storage",
    );
    case.equal(vec![-1.0, 7.0], got[0].to_vec::<f32>()?);
    Ok(())
}

#[test]
fn results_that_share_a_new_storage_still_do() -> Result<()> {
    let x = on_toy(&[4.0, -1.0])?;
    let parts = cpu_only("toy::parts(Tensor x) -> Tensor[]", |call| {
        let x: &Tensor = call.arg(0)?;
        let negated = x.neg()?;
        Ok(vec![
            negated.narrow(0, 0, 1)?,
            x.abs()?,
            negated.narrow(0, 1, 1)?,
        ])
    })?;
    let case = case!("an operator whose first and third results are halves of one new tensor");
    let got = case.ok(parts(&[(&x).into()]));
    case.equal(3, got.len());
    for (result, expected) in got.iter().zip([&[-4.0][..], &[4.0, 1.0], &[1.0]]) {
        case.equal(TOY, result.device());
        case.equal(expected, &result.to_vec::<f32>()?);
    }
    case.require(got[0].storage().is(got[2].storage()), "one storage", "two");
    Ok(())
}

#[test]
fn a_wrapped_number_stays_on_the_cpu() -> Result<()> {
    let x = on_toy(&[4.0, -1.0])?;
    let count = cpu_only("toy::count(Tensor x) -> Tensor", |call| {
        let x: &Tensor = call.arg(0)?;
        Ok(vec![Tensor::wrapped_number(x.numel() as i64)?])
    })?;
    let case = case!("an operator that returns a wrapped number");
    let got = case.ok(count(&[(&x).into()]));
    case.equal(Device::Cpu, got[0].device());
    case.require(
        got[0].is_wrapped_number(),
        "a wrapped number",
        "a plain tensor",
    );
    Ok(())
}

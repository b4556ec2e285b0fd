use super::*;

#[test]
fn views_are_operators_now() -> Result<()> {
    let x = Tensor::arange(0, 24)?.view([2, -1, 4])?;
    let corner = x.permute([2, 0, 1])?.select(2, -1)?.narrow(0, 1, 2)?;
    case!("arange(24).view(2, -1, 4).permute(2, 0, 1)[1:3, :, -1]")
        .equal(vec![9_i64, 21, 10, 22], corner.to_vec()?);
    case!("a view that takes a copy").refused(corner.view([4]), &["view: ", "[2, 2]", "reshape"]);
    Ok(())
}

#[test]
fn an_operator_of_your_own_joins_the_others() -> Result<()> {
    let first = minitorch::dispatcher().define("mine::first(Tensor x) -> Tensor")?;
    first.register(KeySet::COMPOSITE, |call| {
        Ok([call.arg::<&Tensor>(0)?.select(0, 0)?]
            .into_iter()
            .collect())
    })?;
    let x = Tensor::arange(7, 9)?;
    let (outputs, calls) = trace(|| first.call(&[Value::Tensor(&x)]));
    case!("mine::first").equal(7_i64, outputs?[0].item()?);
    case!("its trace").equal(
        "mine::first [Cpu]\n  aten::select.int [Cpu]\n",
        &calls.to_string(),
    );
    Ok(())
}

#[test]
fn a_back_end_s_own_kernel_beats_a_composite_one() -> Result<()> {
    let pick = minitorch::dispatcher().define("mine::pick(Tensor x) -> Tensor")?;
    let element = |call: &Call, index: i64| -> Result<Outputs> {
        let picked = call.arg::<&Tensor>(0)?.select(0, index)?;
        Ok([picked].into_iter().collect())
    };
    pick.register_composite(KeySet::COMPOSITE, move |call| element(call, 0))?;
    let run = |end: i64| -> Result<i64> {
        pick.call(&[Value::Tensor(&Tensor::arange(7, end)?)])?[0].item()
    };
    case!("the composite kernel alone").equal(7, run(10)?);

    pick.register(Cpu, move |call| {
        if call.arg::<&Tensor>(0)?.numel() < 3 {
            return call.composite();
        }
        element(call, 2)
    })?;
    case!("a call that the CPU's kernel takes").equal(9, run(10)?);
    case!("a call that it passes on").equal(7, run(9)?);
    let on_meta = Tensor::empty_with([1], None, Device::Meta, None)?;
    case!("a call on Meta").ok(pick.call(&[Value::Tensor(&on_meta)]));
    case!("a second kernel for the CPU")
        .refused(pick.register(Cpu, |call| call.composite()), &["already"]);
    Ok(())
}

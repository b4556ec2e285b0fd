//! A call on a device with no kernels runs on the CPU.

use exercises::case;
use minitorch::dispatch::{Key, local_keys};
use minitorch::{Device, Result, Tensor, ensure};

use crate::toy::{TOY, cpu_only, on_toy};

#[test]
fn the_result_comes_back_to_the_device() -> Result<()> {
    let x = on_toy(&[4.0, -1.0, 7.0])?;
    let y = on_toy(&[2.0])?;
    for (what, got, expected) in [
        ("x.neg()", x.neg(), &[-4.0, 1.0, -7.0][..]),
        ("x - y", &x - &y, &[2.0, -3.0, 5.0]),
        ("x * 3", &x * 3, &[12.0, -3.0, 21.0]),
    ] {
        let case = case!("{what} on toy, where x is [4, -1, 7] and y is [2]");
        let got = case.ok(got);
        case.equal(TOY, got.device());
        case.equal(expected, &got.to_vec::<f32>()?);
    }
    Ok(())
}

#[test]
fn tensors_in_a_list_are_replaced_too() -> Result<()> {
    let list = [on_toy(&[4.0, -1.0])?, on_toy(&[7.0])?];
    let join = cpu_only("toy::join(Tensor[] list) -> Tensor", |call| {
        let list: &[Tensor] = call.arg(0)?;
        Ok(vec![Tensor::cat(list)?])
    })?;
    let case = case!("an operator that joins [4, -1] and [7]");
    let got = case.ok(join(&[list[..].into()]));
    case.equal(vec![4.0, -1.0, 7.0], got[0].to_vec::<f32>()?);
    Ok(())
}

#[test]
fn the_result_goes_to_the_requested_device() -> Result<()> {
    let x = on_toy(&[4.0, -1.0])?;
    let negate = cpu_only("toy::negate(Tensor x, Device device) -> Tensor", |call| {
        let x: &Tensor = call.arg(0)?;
        let device: Device = call.arg(1)?;
        ensure!(
            device == Device::Cpu,
            Runtime,
            "the CPU's kernel was asked for {device}."
        );
        Ok(vec![x.neg()?])
    })?;
    for device in [TOY, Device::Cpu] {
        let case = case!("an operator on a toy tensor that asks for a result on {device}");
        let got = case.ok(negate(&[(&x).into(), device.into()]));
        case.equal(device, got[0].device());
    }
    Ok(())
}

#[test]
fn the_higher_keys_do_not_act_again() -> Result<()> {
    let x = on_toy(&[4.0])?;
    let look = cpu_only("toy::look(Tensor x) -> ()", |_| {
        let is_excluded = local_keys().excluded.contains(Key::Autocast);
        ensure!(
            is_excluded,
            Runtime,
            "the keys that have acted are not excluded."
        );
        Ok(Vec::new())
    })?;
    case!("the thread's keys, while the CPU's kernel runs").ok(look(&[(&x).into()]));
    Ok(())
}

use std::panic::catch_unwind;

use exercises::case;
use minitorch::DType::{BF16, F16, F32};
use minitorch::Device::{Cpu, Cuda, Meta};
use minitorch::autocast::{AutocastGuard, autocast, autocast_dtype, set_autocast_dtype};
use minitorch::dispatch::{Key, including, local_keys};
use minitorch::{DType, Result};

/// The CPU's setting, the GPUs', and whether the key is included.
fn state() -> (Option<DType>, Option<DType>, bool) {
    (
        autocast_dtype(Cpu),
        autocast_dtype(Cuda(1)),
        local_keys().included.contains(Key::Autocast),
    )
}

#[test]
fn turns_on_and_off() -> Result<()> {
    let case = case!("turning autocast on for the CPU, as (CPU, GPU, key included)");
    case.equal(None, set_autocast_dtype(Cpu, Some(BF16))?);
    case.equal((Some(BF16), None, true), state());
    let case =
        case!("turning it off again").advice("Return the old setting, and take the key out.");
    case.equal(Some(BF16), set_autocast_dtype(Cpu, None)?);
    case.equal((None, None, false), state());
    Ok(())
}

#[test]
fn the_two_kinds_of_device_share_one_key() -> Result<()> {
    let case = case!("autocast off for the GPU, inside on for both, as (CPU, GPU, key included)")
        .advice("Does the other kind of device still need the key?");
    let _cpu = AutocastGuard::new(Cpu, Some(BF16))?;
    let _gpu = AutocastGuard::new(Cuda(0), Some(F16))?;
    case.equal(
        (Some(BF16), None, true),
        autocast(Cuda(0), None, || Ok(state()))?,
    );
    case.equal(
        (None, Some(F16), true),
        autocast(Cpu, None, || Ok(state()))?,
    );
    case.equal((Some(BF16), Some(F16), true), state());
    case!("another thread").equal(
        (None, None, false),
        std::thread::spawn(state).join().unwrap(),
    );
    Ok(())
}

#[test]
fn leaves_nothing_behind() -> Result<()> {
    including(Key::Tracer, || {
        let before = local_keys();
        autocast(Cpu, Some(F16), || Ok(()))?;
        case!("the thread's keys after autocast inside a trace").equal(before, local_keys());
        Ok::<_, minitorch::Error>(())
    })?;
    let panic = || std::panic::resume_unwind(Box::new(()));
    assert!(catch_unwind(|| autocast::<()>(Cpu, Some(F16), panic)).is_err());
    case!("a panic inside autocast").equal((None, None, false), state());
    case!("autocast to float32").refused(set_autocast_dtype(Cpu, Some(F32)), &["bfloat16"]);
    case!("autocast on meta").refused(set_autocast_dtype(Meta, Some(F16)), &["meta"]);
    Ok(())
}

//! The guard of the random state.

use std::sync::{Mutex, MutexGuard, PoisonError};

use minitorch::random::{Generator, fork_rng};

use super::*;

/// All threads share the default generators, so these tests take turns.
fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn draw() -> Result<Vec<f32>> {
    Tensor::rand([3])?.to_vec()
}

fn seed_of(device: Device) -> u64 {
    Generator::default_of(device).unwrap().initial_seed()
}

fn set_seed(device: Device, seed: u64) {
    Generator::default_of(device).unwrap().manual_seed(seed);
}

#[test]
fn the_same_numbers_come_inside_and_after() -> Result<()> {
    let _turn = turn();
    set_seed(Device::Cpu, 5);
    let (_, second) = (draw()?, draw()?);
    set_seed(Device::Cpu, 5);
    draw()?;

    let case = case!("the numbers drawn inside fork_rng(&[], ..)");
    case.equal(&second, &case.ok(fork_rng(&[], draw)));
    case!("the numbers drawn after fork_rng(&[], ..)")
        .advice("The CPU's whole state is put back, even if it is not listed.")
        .equal(second, draw()?);
    Ok(())
}

#[test]
fn the_state_comes_back_as_it_was() {
    let _turn = turn();
    set_seed(Device::Cpu, 5);
    check_restores(
        |how| case!("the CPU's seed after fork_rng, whose work {how}"),
        || seed_of(Device::Cpu),
        |ending| {
            fork_rng(&[Device::Cpu], || {
                set_seed(Device::Cpu, 6);
                ending()
            })
        },
    );
}

#[test]
fn only_the_listed_gpus_are_restored() {
    let _turn = turn();
    if !support::ready() || !has_two_devices() {
        return;
    }
    let devices = [Device::Cpu, Device::Cuda(0), Device::Cuda(1)];
    let set_all = |seed| devices.map(|device| set_seed(device, seed));
    for (listed, expected) in [(&devices[1..2], [5, 5, 6]), (&devices[1..], [5, 5, 5])] {
        set_all(5);
        let case = case!("the seeds of cpu, cuda:0 and cuda:1, set to 6 in fork_rng({listed:?})");
        case.ok(fork_rng(listed, || Ok(set_all(6))));
        case.equal(expected, devices.map(seed_of));
    }
    let case = case!("fork_rng for cuda:99");
    let work = || -> Result<()> { case.fail("no work", "work") };
    case.refused(fork_rng(&[Device::Cuda(99)], work), &["99"]);
}

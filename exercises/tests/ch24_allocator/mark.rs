use exercises::case;
use minitorch::Device;

use crate::{gpu, old_log};

#[test]
fn a_device_without_events_has_no_origin() {
    let mut log = old_log();
    case!("whether mark(cpu) gives an event").equal(false, log.mark(Device::Cpu).is_some());
    case!("the number of origins after that").equal(0, log.origins.len());
}

#[test]
fn the_first_mark_ties_the_clocks() {
    if !gpu::ready() {
        return;
    }
    let device = Device::Cuda(0);
    let mut log = old_log();
    let before = log.began.elapsed();
    case!("whether the first mark({device}) gives an event")
        .equal(true, log.mark(device).is_some());
    let during = before..=log.began.elapsed();
    case!("the number of origins after that").equal(1, log.origins.len());
    let first = log.origins[&device].1;
    case!("the origin's time")
        .advice("It is the host's time since `began`.")
        .require(
            during.contains(&first),
            format!("{during:?}"),
            format!("{first:?}"),
        );

    log.began -= before;
    case!("whether a second mark gives an event").equal(true, log.mark(device).is_some());
    case!("the origin's time after a second mark")
        .advice("Keep the first origin.")
        .equal(first, log.origins[&device].1);
}

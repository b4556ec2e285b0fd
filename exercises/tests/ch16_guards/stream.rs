//! The guard of the current stream.

use super::*;

fn check(device: usize) -> Result<()> {
    let (outer, inner) = (Stream::new(device)?, Stream::new(device)?);
    cuda::set_stream(&outer);
    cuda::set_device(0)?;
    let state = || {
        (
            cuda::current_device(),
            cuda::current_stream(device).unwrap(),
        )
    };
    check_restores(
        |how| case!("the device and stream after a stream of cuda:{device}, whose work {how}"),
        state,
        |ending| {
            cuda::on_stream(&inner, || {
                case!("the device and stream inside on_stream").equal((device, inner), state());
                ending()
            })
        },
    );
    Ok(())
}

#[test]
fn comes_back_as_it_was() -> Result<()> {
    if support::ready() { check(0) } else { Ok(()) }
}

#[test]
fn of_another_device_leaves_the_current_device_alone() -> Result<()> {
    if support::ready() && has_two_devices() {
        check(1)
    } else {
        Ok(())
    }
}

//! The guard of the current device.

use super::*;

#[test]
fn comes_back_as_it_was() -> Result<()> {
    if !support::ready() || !has_two_devices() {
        return Ok(());
    }
    for (outer, inner) in [(0, 1), (1, 0), (1, 1)] {
        cuda::set_device(outer)?;
        check_restores(
            |how| {
                case!("the device after on_device({inner}) from device {outer}, whose work {how}")
            },
            cuda::current_device,
            |ending| {
                cuda::on_device(inner, || {
                    case!("the device in on_device({inner})").equal(inner, cuda::current_device());
                    cuda::set_device(1 - outer)?;
                    ending()
                })
            },
        );
    }
    let case = case!("on_device(99)");
    case.refused(
        cuda::on_device(99, || -> Result<()> { case.fail("no work", "work") }),
        &["99"],
    );
    Ok(())
}

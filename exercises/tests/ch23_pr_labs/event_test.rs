use std::thread;
use std::time::Duration;

use minitorch::Result;
use minitorch::cuda::{Event, Stream, current_device, set_device};

use crate::has_two_devices;
use crate::my_tests::event::{Elapsed, test_elapsed};
use crate::regression::Versions;

pub const LIBRARY: Elapsed = |start, end| end.elapsed_since(start);

/// Asks the library on another thread, whose current device is its own. After an error this
/// thread is left on `after_error`.
fn imitate(start: &Event, end: &Event, after_error: usize) -> Result<Duration> {
    let answer = thread::scope(|scope| scope.spawn(|| LIBRARY(start, end)).join());
    let answer = answer.expect("`elapsed_since` does not panic");
    if answer.is_err() {
        set_device(after_error)?;
    }
    answer
}

#[test]
fn fails_before_the_fix_and_passes_after() -> Result<()> {
    if !has_two_devices() {
        return Ok(());
    }
    let record = |device| Stream::default_of(device)?.record_event();
    let is_unfixed = LIBRARY(&record(0)?, &record(1)?).is_err() && current_device() != 0;
    let versions = Versions::<Elapsed> {
        unfixed_library: is_unfixed.then_some(LIBRARY),
        as_reported: |start, end| imitate(start, end, end.device()),
        fixed: |start, end| imitate(start, end, current_device()),
        wrong_fixes: &[
            ("swallows the error", |start, end| {
                Ok(imitate(start, end, current_device()).unwrap_or_default())
            }),
            ("always goes back to device 0", |start, end| {
                imitate(start, end, 0)
            }),
        ],
    };
    versions.judge(module_path!(), |elapsed| {
        set_device(0).and_then(|()| test_elapsed(elapsed))
    });
    Ok(())
}

//! Lab 3: your regression test.

use std::time::Duration;

use minitorch::Result;
use minitorch::cuda::Event;

/// `elapsed(start, end)` is `end.elapsed_since(start)`, in one version of the library.
pub type Elapsed = fn(&Event, &Event) -> Result<Duration>;

/// Panics or returns an error, unless `elapsed` does all that lab 3's report expects.
///
/// There are two devices, and device 0 is current at first.
pub fn test_elapsed(elapsed: Elapsed) -> Result<()> {
    // exercise: pr-labs/event-test
    use minitorch::cuda::{Stream, current_device, set_device};
    for (own, other) in [(0, 1), (1, 0)] {
        let start = Stream::default_of(own)?.record_event()?;
        let end = Stream::default_of(other)?.record_event()?;
        set_device(own)?;
        assert!(
            elapsed(&start, &end).is_err(),
            "the events are on two devices"
        );
        assert_eq!(current_device(), own);
    }
    Ok(())
    // end exercise
}

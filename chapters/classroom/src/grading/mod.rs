//! Taking submissions through building, tests and timing, one at a time, into a folder of results.

mod enrolment;
mod examiner;
mod run;
mod scratch;
pub mod summary;
pub mod timing;

use anyhow::Result;
pub use examiner::Examiner;
use minitorch_coursework::verdict::{Cancelled, Monitor};
pub use run::{Request, grade};

pub fn stop_if_interrupted() -> Result<()> {
    if Monitor::is_interrupted() {
        Err(Cancelled.into())
    } else {
        Ok(())
    }
}

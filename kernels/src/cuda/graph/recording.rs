//! What a finished capture leaves behind.

use super::verdicts::Checks;
use crate::cuda::backend::driver;
use crate::cuda::buffer::Allocation;
use crate::cuda::driver::GraphId;

/// The driver's graph, with all that it needs in order to run.
pub(super) struct Recording {
    pub device: usize,
    /// `None` if the capture failed.
    pub id: Option<GraphId>,
    pub memory: Vec<Allocation>,
    pub checks: Option<Checks>,
}

impl Drop for Recording {
    fn drop(&mut self) {
        if let (Some(id), Ok(driver)) = (self.id, driver()) {
            driver.destroy_graph(id);
        }
        for allocation in self.memory.drain(..) {
            let _reported_later = allocation.free();
        }
    }
}

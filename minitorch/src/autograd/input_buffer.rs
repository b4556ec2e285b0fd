//! Adding up the gradients that arrive at a node.

use smallvec::{SmallVec, smallvec};

use super::node::Node;
use crate::{Result, Tensor};

/// The sum of the gradients that have arrived so far at each input of a node.
#[derive(Debug)]
pub struct InputBuffer(SmallVec<[Option<Tensor>; 1]>);

impl InputBuffer {
    /// Creates a buffer for `node`, at which nothing has arrived.
    pub fn new(node: &Node) -> Self {
        Self(smallvec![None; node.num_inputs()])
    }

    /// Adds `gradient` to what input number `input_nr` has. `None` stands for zeros.
    ///
    /// A first gradient is moved in, and not copied. No gradient is ever written to, because
    /// several nodes may have been sent the very same tensor.
    pub fn add(&mut self, input_nr: usize, gradient: Option<Tensor>) -> Result<()> {
        // exercise: autograd/buffer
        let Some(gradient) = gradient else {
            return Ok(());
        };
        let slot = &mut self.0[input_nr];
        *slot = Some(match slot.take() {
            Some(so_far) => (so_far + gradient)?,
            None => gradient,
        });
        Ok(())
        // end exercise
    }

    /// Returns each input's sum, or `None` where nothing has arrived.
    pub fn into_gradients(self) -> SmallVec<[Option<Tensor>; 1]> {
        self.0
    }
}

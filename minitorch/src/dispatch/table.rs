//! A kernel for each key.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::{Call, Key, KeySet};
use crate::{Error, ErrorKind, Result, Tensor};

/// What an operator returns.
pub type Outputs = smallvec::SmallVec<[Tensor; 2]>;

/// The code that serves a call at one key.
pub type Kernel = Arc<dyn Fn(&Call) -> Result<Outputs> + Send + Sync>;

/// One slot for each key. A slot is filled once and never changes, so a call reads it without a lock.
#[derive(Default)]
pub struct Table {
    slots: [OnceLock<Kernel>; Key::ALL.len()],
}

impl Table {
    /// Returns the kernel in `key`'s slot.
    pub fn get(&self, key: Key) -> Option<&Kernel> {
        self.slots[key as usize].get()
    }

    /// Puts `kernel` in the slot of every one of `keys`.
    ///
    /// If one of them is full already, the error is `already_registered(that key)`, and no slot
    /// changes.
    pub fn register(&self, keys: KeySet, kernel: Kernel) -> Result<()> {
        // exercise: dispatcher/register
        if let Some(taken) = keys.iter().find(|&key| self.get(key).is_some()) {
            return Err(already_registered(taken));
        }
        for key in keys.iter() {
            self.slots[key as usize]
                .set(kernel.clone())
                .map_err(|_| already_registered(key))?;
        }
        Ok(())
        // end exercise
    }
}

/// Shows the keys that have a kernel.
impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let filled = Key::ALL.iter().filter(|&&key| self.get(key).is_some());
        f.debug_set().entries(filled).finish()
    }
}

fn already_registered(key: Key) -> Error {
    let message = format!(
        "a kernel is already registered for {key:?}.\nA key takes one; define another operator."
    );
    Error::new(ErrorKind::Runtime, message)
}

//! Dispatch keys, and sets of them.

use std::fmt;
use std::ops::{BitOr, Sub};

use crate::Device;

/// One concern that can have a say in a call. A later variant has a higher priority, and goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Key {
    /// Compute on the CPU.
    Cpu,
    /// Compute on a GPU.
    Cuda,
    /// Compute on the device that another crate has added.
    PrivateUse1,
    /// Work out the result's shape and dtype alone.
    Meta,
    /// Record the call for the backward pass.
    Autograd,
    /// Write the call down, for [`trace`](super::trace).
    Tracer,
    /// Free for a dispatch mode of your own. The library registers nothing here.
    UserMode,
    /// Send a call with fake tensors to `Meta`.
    Fake,
    /// Cast the arguments, for mixed precision.
    Autocast,
    /// Add the call to a graph, for `compile`.
    Capture,
    /// Time the call, for the profiler.
    Profiler,
    /// Compute the elements of a view from `conj`.
    Conjugate,
}

impl Key {
    /// Every key, lowest priority first: `Key::ALL[key as usize]` is `key`.
    pub const ALL: &[Key] = &[
        Key::Cpu,
        Key::Cuda,
        Key::PrivateUse1,
        Key::Meta,
        Key::Autograd,
        Key::Tracer,
        Key::UserMode,
        Key::Fake,
        Key::Autocast,
        Key::Capture,
        Key::Profiler,
        Key::Conjugate,
    ];

    /// Returns the backend that serves `device`.
    pub fn backend(device: Device) -> Key {
        match device {
            Device::Cpu => Key::Cpu,
            Device::Cuda(_) => Key::Cuda,
            Device::PrivateUse1(_) => Key::PrivateUse1,
            Device::Meta => Key::Meta,
        }
    }

    /// Returns whether this key ends a call by computing, where the others pass it on.
    pub fn is_backend(self) -> bool {
        KeySet::BACKENDS.contains(self)
    }
}

/// A set of keys in one integer: bit number `key as u32` is 1 if `key` is in it.
///
/// `a | b` is the union of two sets, and `a - b` the difference.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct KeySet(u32);

impl KeySet {
    /// No keys.
    pub const EMPTY: KeySet = KeySet(0);
    /// Every backend. A kernel for these is PyTorch's `CompositeExplicitAutograd`.
    pub const BACKENDS: KeySet = KeySet::of(Key::Cpu)
        .with(Key::Cuda)
        .with(Key::PrivateUse1)
        .with(Key::Meta);
    /// Every backend and autograd. A kernel for these is PyTorch's `CompositeImplicitAutograd`: it
    /// calls other operators, and gets its derivative from theirs.
    pub const COMPOSITE: KeySet = KeySet::BACKENDS.with(Key::Autograd);

    /// Returns the set of one key.
    pub const fn of(key: Key) -> KeySet {
        KeySet(1 << key as u32)
    }

    /// Returns this set with `key` added.
    pub const fn with(self, key: Key) -> KeySet {
        KeySet(self.0 | KeySet::of(key).0)
    }

    /// Returns whether `key` is in the set.
    pub fn contains(self, key: Key) -> bool {
        self.0 & KeySet::of(key).0 != 0
    }

    /// Returns the keys, lowest priority first.
    pub fn iter(self) -> impl Iterator<Item = Key> {
        Key::ALL
            .iter()
            .copied()
            .filter(move |&key| self.contains(key))
    }

    /// Returns the key with the highest priority, or `None` if the set is empty.
    pub fn highest(self) -> Option<Key> {
        // exercise: dispatcher/highest
        self.0.checked_ilog2().map(|bit| Key::ALL[bit as usize])
        // end exercise
    }

    /// Returns those keys of the set whose priority is lower than `key`'s. `key` itself need not be
    /// in the set.
    pub fn below(self, key: Key) -> KeySet {
        // exercise: dispatcher/below
        KeySet(self.0 & (KeySet::of(key).0 - 1))
        // end exercise
    }
}

impl From<Key> for KeySet {
    fn from(key: Key) -> Self {
        Self::of(key)
    }
}

impl BitOr for KeySet {
    type Output = KeySet;

    fn bitor(self, other: KeySet) -> KeySet {
        KeySet(self.0 | other.0)
    }
}

impl Sub for KeySet {
    type Output = KeySet;

    fn sub(self, other: KeySet) -> KeySet {
        KeySet(self.0 & !other.0)
    }
}

impl fmt::Debug for KeySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

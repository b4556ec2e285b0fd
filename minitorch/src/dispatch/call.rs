//! One call on its way through the keys.

use super::{FromValue, Key, KeySet, LocalKeys, Operator, Outputs, Value, argument};
use crate::{Device, Result, Tensor, bail};

/// Returns the keys of a call with these arguments, on a thread with these local keys.
///
/// Each tensor, lists included, brings `Autograd` and the [backend](Key::backend) of its device.
/// A call with no tensor, like `zeros`, gets only the backend of `requested_device(args)`. Then
/// the keys in `local.included` are added, and last those in `local.excluded` are taken out.
pub fn call_keys(args: &[Value], local: LocalKeys) -> KeySet {
    // exercise: dispatcher/call-keys
    let mut keys = KeySet::EMPTY;
    for arg in args {
        for tensor in arg.tensors() {
            keys = keys.with(Key::backend(tensor.device())).with(Key::Autograd);
        }
    }
    if keys == KeySet::EMPTY {
        keys = Key::backend(requested_device(args)).into();
    }
    (keys | local.included) - local.excluded
    // end exercise
}

/// Returns the `device` argument, or the CPU if there is none.
fn requested_device(args: &[Value]) -> Device {
    args.iter()
        .find_map(|&arg| Device::from_value(arg))
        .unwrap_or_default()
}

/// What a kernel is given.
#[derive(Debug)]
#[non_exhaustive]
pub struct Call<'a> {
    /// The operator that was called.
    pub operator: &'a Operator,
    /// The key at which this kernel was found.
    pub key: Key,
    /// The keys that the search started from. Any above `key` had no kernel.
    pub keys: KeySet,
    /// The arguments, in the schema's order.
    pub args: &'a [Value<'a>],
}

impl<'a> Call<'a> {
    /// Returns argument number `position` as a `T`.
    pub fn arg<T: FromValue<'a>>(&self, position: usize) -> Result<T> {
        argument(self.args, position)
    }

    /// Returns the tensors among the arguments, those in lists too.
    pub fn tensors(&self) -> impl Iterator<Item = &'a Tensor> {
        self.args.iter().copied().flat_map(Value::tensors)
    }

    /// Passes the call on to the next key, with the same arguments.
    ///
    /// The keys are not worked out again: they are this call's, less this kernel's key and all
    /// above it.
    pub fn redispatch(&self) -> Result<Outputs> {
        // exercise: dispatcher/redispatch
        self.operator.dispatch(self.keys.below(self.key), self.args)
        // end exercise
    }

    /// Passes the call to the operator's composite kernel. A back end's own kernel does this with
    /// a dtype or a size that it cannot take.
    pub fn composite(&self) -> Result<Outputs> {
        match self.operator.kernels.composite.get(self.key) {
            Some(kernel) => kernel(self),
            None => bail!(
                NotImplemented,
                "the {:?} kernel cannot take these arguments, and there is no composite one.\n\
                 Give the operator one with `register_composite`.",
                self.key
            ),
        }
    }
}

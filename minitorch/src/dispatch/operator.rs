//! An operator, and the way from a call to its kernel.

use std::sync::Arc;

use super::kernels::Kernels;
use super::{
    Call, Kernel, Key, KeySet, Outputs, Schema, Table, Value, call_keys, excluding, local_keys,
    show,
};
use crate::storage::is_fake_mode;
use crate::{Error, ErrorKind, Result, Tensor};

/// A schema with its kernels: PyTorch's `OperatorEntry`.
#[derive(Debug)]
pub struct Operator {
    pub(super) schema: Schema,
    pub(super) kernels: Kernels,
    /// Shared by all the operators of a dispatcher.
    pub(super) fallbacks: Arc<Table>,
    pub(super) is_shown: bool,
}

impl Operator {
    /// Returns the declaration.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// Makes `kernel` serve this operator at each of `keys`.
    ///
    /// It overrides a [composite](Self::register_composite) kernel, to which it may pass a call
    /// that does not suit it: see [`Call::composite`].
    pub fn register(
        &self,
        keys: impl Into<KeySet>,
        kernel: impl Fn(&Call) -> Result<Outputs> + Send + Sync + 'static,
    ) -> Result<()> {
        let registered = self.kernels.own.register(keys.into(), Arc::new(kernel));
        registered.map_err(|error| error.in_operator(self.schema.short_name()))
    }

    /// Makes `kernel`, which calls other operators, serve those of `keys` that have no kernel of
    /// their own. `keys` is [`KeySet::BACKENDS`] or [`KeySet::COMPOSITE`].
    ///
    /// With the second, the operator's only derivative is the one that autograd finds by watching
    /// `kernel`. So a back end's own kernel gets just the calls that need no gradient.
    pub fn register_composite(
        &self,
        keys: KeySet,
        kernel: impl Fn(&Call) -> Result<Outputs> + Send + Sync + 'static,
    ) -> Result<()> {
        let kernel = move |call: &Call| run_composite(&kernel, call);
        let registered = self.kernels.composite.register(keys, Arc::new(kernel));
        registered.map_err(|error| error.in_operator(self.schema.short_name()))
    }

    /// Returns whether a kernel was registered for `key` itself. A composite one does not count.
    pub fn has_kernel_for(&self, key: Key) -> bool {
        self.kernels.own.get(key).is_some()
    }

    /// Returns whether a composite kernel was registered for `key`.
    pub fn has_composite_for(&self, key: Key) -> bool {
        self.kernels.composite.get(key).is_some()
    }

    /// Returns whether `key` has a fallback, which serves a call that finds no kernel there.
    pub fn has_fallback_for(&self, key: Key) -> bool {
        self.fallbacks.get(key).is_some()
    }

    /// Calls the operator.
    ///
    /// The call's keys are its [`call_keys`] on this thread, together with `keys_of_flags(args)`.
    /// [`Error::in_operator`] puts the schema's short name in front of any error.
    pub fn call(&self, args: &[Value]) -> Result<Outputs> {
        // exercise: dispatcher/call
        let keys = call_keys(args, local_keys()) | keys_of_flags(args);
        let outputs = self.dispatch(keys, args);
        outputs.map_err(|error| error.in_operator(self.schema.short_name()))
        // end exercise
    }

    /// Runs the kernel that [`lookup`](Self::lookup) finds for `keys`, and returns its result.
    ///
    /// The kernel's [`Call`] has `keys` as they were given: neither the arguments nor the thread
    /// change them. If `self.is_shown`, the kernel runs through `show::run_shown(kernel, &call)`.
    pub fn dispatch(&self, keys: KeySet, args: &[Value]) -> Result<Outputs> {
        // exercise: dispatcher/dispatch
        let (key, kernel) = self.lookup(keys)?;
        let call = Call {
            operator: self,
            key,
            keys,
            args,
        };
        if self.is_shown {
            return show::run_shown(kernel, &call);
        }
        kernel(&call)
        // end exercise
    }

    /// Returns the first of `keys`, from the highest down, that has a kernel, and that kernel.
    ///
    /// At each key the operator's kernel, which may be a composite one, comes before the key's
    /// fallback. `self.kernels.get(key)` finds either kind of kernel. A key with no kernel and no
    /// fallback is skipped, unless it is a backend: no lower backend can stand in for it, so the
    /// error is `self.unsupported(Some(key))`. Running out of keys is `self.unsupported(None)`.
    pub fn lookup(&self, keys: KeySet) -> Result<(Key, &Kernel)> {
        // exercise: dispatcher/lookup
        let mut remaining = keys;
        while let Some(key) = remaining.highest() {
            match self.kernels.get(key).or_else(|| self.fallbacks.get(key)) {
                Some(kernel) => return Ok((key, kernel)),
                None if key.is_backend() => return Err(self.unsupported(Some(key))),
                None => remaining = remaining.below(key),
            }
        }
        Err(self.unsupported(None))
        // end exercise
    }

    fn unsupported(&self, backend: Option<Key>) -> Error {
        let name = self.schema.name();
        let served: Vec<_> = KeySet::BACKENDS
            .iter()
            .filter(|&key| self.kernels.get(key).is_some())
            .collect();
        let message = match backend {
            Some(key) => format!(
                "unsupported operation: {name} has no {key:?} kernel, only {served:?}.\n\
                 Register one, or unlock the chapter that does."
            ),
            None => format!(
                "unsupported operation: no key is left to serve {name}.\n\
                 A backend's kernel must compute, not redispatch, and no backend may be excluded."
            ),
        };
        Error::new(ErrorKind::NotImplemented, message)
    }
}

/// Serves a call that has reached the composite `kernel`. Usually that means running `kernel`.
///
/// But a composite kernel at `Autograd` would hide a back end's own kernel below it. So a call that
/// is at that key and `suits_own_kernel` is redispatched instead. While it runs, the thread excludes
/// `Autograd`, so that the operators that the back end's kernel calls skip that key too.
fn run_composite(kernel: &impl Fn(&Call) -> Result<Outputs>, call: &Call) -> Result<Outputs> {
    // exercise: dispatcher/composite
    if call.key == Key::Autograd && suits_own_kernel(call) {
        return excluding(Key::Autograd, || call.redispatch());
    }
    kernel(call)
    // end exercise
}

/// Returns whether the call's back end has a kernel of its own, and autograd has nothing to record.
fn suits_own_kernel(call: &Call) -> bool {
    let backend = call.keys.below(Key::Autograd).highest();
    backend.is_some_and(|key| call.operator.has_kernel_for(key))
        && !call.tensors().any(Tensor::would_be_recorded)
}

/// Returns `Fake` if the call has a fake tensor or would make one, and `Conjugate` if it has a
/// view from `conj`.
fn keys_of_flags(args: &[Value]) -> KeySet {
    let mut keys = KeySet::EMPTY;
    if is_fake_mode() {
        keys = keys.with(Key::Fake);
    }
    for arg in args {
        for tensor in arg.tensors() {
            if tensor.is_fake() {
                keys = keys.with(Key::Fake);
            }
            if tensor.math_bits().any() {
                keys = keys.with(Key::Conjugate);
            }
        }
    }
    keys
}

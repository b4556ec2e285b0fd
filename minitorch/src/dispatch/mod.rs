//! The dispatcher: every call goes to the kernel of the highest key that has one.
//!
//! It knows no operator. The library's own are declared in [`ops`](crate::ops), and
//! [`dispatcher()`](crate::dispatcher) returns the instance that holds them.

mod call;
mod kernels;
mod key;
mod local;
mod operator;
mod schema;
mod show;
mod table;
mod trace;
mod value;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use call::{Call, call_keys};
pub use key::{Key, KeySet};
pub use local::{LocalKeys, excluding, including, local_keys, set_included};
pub use operator::Operator;
pub use schema::Schema;
pub use table::{Kernel, Outputs, Table};
pub use trace::{Trace, TracedCall, trace, trace_call};
pub use value::{FromValue, Value, argument};

use self::kernels::Kernels;
use crate::{Error, ErrorKind, Result};

/// Operators by name, and the fallbacks that they share.
///
/// ```
/// use minitorch::Tensor;
/// use minitorch::dispatch::{Dispatcher, Key, Value};
///
/// let dispatcher = Dispatcher::default();
/// let count = dispatcher.define("mine::count(Tensor x) -> Tensor")?;
/// count.register(Key::Cpu, |call| {
///     let x: &Tensor = call.arg(0)?;
///     Ok(vec![Tensor::from_slice(&[x.numel() as i64], &[])?].into())
/// })?;
///
/// let x = Tensor::from_slice(&[0.5_f32, 1.5, 2.5], &[3])?;
/// let outputs = count.call(&[Value::Tensor(&x)])?;
/// assert_eq!(outputs[0].item::<i64>()?, 3);
/// # Ok::<(), minitorch::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Dispatcher {
    operators: Mutex<HashMap<String, Arc<Operator>>>,
    fallbacks: Arc<Table>,
}

impl Dispatcher {
    /// Declares an operator, which has no kernels yet.
    pub fn define(&self, schema: &str) -> Result<Arc<Operator>> {
        self.define_parsed(Schema::new(schema)?)
    }

    /// Makes an [`Operator`] for `schema`, keeps it under the schema's full name, and returns it.
    ///
    /// Its `kernels` are the empty `Kernels::default()`. It shares this dispatcher's table of
    /// fallbacks, and takes `is_shown` from `show::is_on()`. The full name is `schema.name()`. If
    /// that name is taken, the error is `already_defined(name)` and nothing changes. `self.lock()`
    /// gives the map of operators.
    pub(crate) fn define_parsed(&self, schema: Schema) -> Result<Arc<Operator>> {
        // exercise: dispatcher/define
        let name = schema.name().to_owned();
        let mut operators = self.lock();
        if operators.contains_key(&name) {
            return Err(already_defined(&name));
        }
        let operator = Arc::new(Operator {
            schema,
            kernels: Kernels::default(),
            fallbacks: self.fallbacks.clone(),
            is_shown: show::is_on(),
        });
        operators.insert(name, operator.clone());
        Ok(operator)
        // end exercise
    }

    /// Returns the operator with a full name, such as `aten::mul.Tensor`.
    pub fn find(&self, name: &str) -> Option<Arc<Operator>> {
        self.lock().get(name).cloned()
    }

    /// Returns every operator defined so far, in the order of their names.
    pub fn operators(&self) -> Vec<Arc<Operator>> {
        let mut operators: Vec<_> = self.lock().values().cloned().collect();
        operators.sort_by(|a, b| a.schema().name().cmp(b.schema().name()));
        operators
    }

    /// Makes `kernel` serve, at `key`, every operator that has no kernel of its own there.
    pub fn register_fallback(
        &self,
        key: Key,
        kernel: impl Fn(&Call) -> Result<Outputs> + Send + Sync + 'static,
    ) -> Result<()> {
        self.fallbacks.register(key.into(), Arc::new(kernel))
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Arc<Operator>>> {
        self.operators
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

fn already_defined(name: &str) -> Error {
    let message = format!(
        "{name} is already defined.\nChoose another name, or add an overload as `{name}.mine`."
    );
    Error::new(ErrorKind::Runtime, message)
}

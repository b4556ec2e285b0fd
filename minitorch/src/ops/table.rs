//! The built-in operators, and typed registration of their kernels.

use std::sync::Arc;

use super::returns::Returns;
use crate::Result;
use crate::dispatch::{Call, Dispatcher, Key, KeySet, Operator, Outputs, Value};

/// What the compiler knows about one entry of `native_functions/`. With it, a kernel whose
/// arguments differ from the schema does not compile.
pub trait Signature {
    /// The operator's place in [`aten::SCHEMAS`].
    const INDEX: usize;
    /// The place of its in-place variant.
    const IN_PLACE: Option<usize>;
    /// The place of its `out` variant.
    const OUT: Option<usize>;

    /// The arguments as a tuple.
    type Args<'a>;
    type Output: Returns;

    fn unpack<'a>(args: &[Value<'a>]) -> Result<Self::Args<'a>>;
}

/// A [`Signature`] for each operator, under the operator's Rust name.
#[allow(
    non_camel_case_types,
    unused_parens,
    unused_variables,
    clippy::double_parens,
    clippy::needless_question_mark
)]
pub mod aten {
    use super::Signature;
    use crate::dispatch::{Value, argument};
    use crate::{DType, Device, MemoryFormat, Result, Scalar, Tensor};

    include!(concat!(env!("OUT_DIR"), "/aten.rs"));
}

/// A dispatcher in which every built-in operator is defined.
#[derive(Debug)]
pub struct Operators {
    pub dispatcher: Dispatcher,
    /// In the order of [`aten::SCHEMAS`], so that a call need not look its name up.
    pub builtins: Vec<Arc<Operator>>,
}

impl Operators {
    pub fn define_all() -> Self {
        let dispatcher = Dispatcher::default();
        let define = |schema: &&str| {
            dispatcher
                .define(schema)
                .expect("no operator is declared twice")
        };
        let builtins = aten::SCHEMAS.iter().map(define).collect();
        Self {
            dispatcher,
            builtins,
        }
    }

    /// Makes `kernel` serve an operator at each of `keys`.
    pub fn implement<S: Signature>(
        &self,
        _: S,
        keys: impl Into<KeySet>,
        kernel: impl Fn(S::Args<'_>) -> Result<S::Output> + Send + Sync + 'static,
    ) {
        self.register(S::INDEX, keys.into(), move |call| {
            kernel(S::unpack(call.args)?)?.into_outputs()
        });
    }

    /// Defines an operator by others, for every device. Autograd sees those others.
    pub fn compose<S: Signature>(
        &self,
        operator: S,
        kernel: impl Fn(S::Args<'_>) -> Result<S::Output> + Send + Sync + 'static,
    ) {
        self.implement(operator, KeySet::COMPOSITE, kernel);
    }

    /// Overrides a composite kernel for one back end. Where `kernel` gives `None`, the composite runs.
    pub fn specialize<S: Signature>(
        &self,
        _: S,
        backend: Key,
        kernel: impl Fn(S::Args<'_>) -> Result<Option<S::Output>> + Send + Sync + 'static,
    ) {
        self.register(S::INDEX, backend.into(), move |call| {
            match kernel(S::unpack(call.args)?)? {
                Some(output) => output.into_outputs(),
                None => call.composite(),
            }
        });
    }

    /// Returns the dispatcher's entry for an operator.
    pub fn operator<S: Signature>(&self, _: S) -> Arc<Operator> {
        self.builtins[S::INDEX].clone()
    }

    /// Registers a kernel that takes the call as it comes. One for every back end is composite.
    pub fn register(
        &self,
        index: usize,
        keys: KeySet,
        kernel: impl Fn(&Call) -> Result<Outputs> + Send + Sync + 'static,
    ) {
        let operator = &self.builtins[index];
        let registered = if KeySet::BACKENDS - keys == KeySet::EMPTY {
            operator.register_composite(keys, kernel)
        } else {
            operator.register(keys, kernel)
        };
        if let Err(error) = registered {
            panic!("{error}");
        }
    }
}

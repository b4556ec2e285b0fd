//! Chapter 21's operators: `hypot`, `nansum`, `movedim` and `hstack`.
//!
//! They join the dispatcher when one is first called, so that the library builds without their
//! declarations. For an entry of `native_functions/`, the build script writes what this file holds.

mod hstack;
mod hypot;
mod hypot_derivative;
mod movedim;
mod nansum;
mod schemas;

use std::sync::OnceLock;

use crate::dispatch::Value;
use crate::library::Overload;
use crate::{DType, Error, ErrorKind, Result, Tensor};

/// Gives one operator a kernel or a derivative.
type Registration = fn(&Overload) -> Result<()>;

const REGISTRATIONS: [(&str, Registration); 5] = [
    ("mine::hypot", hypot::register),
    ("mine::hypot", hypot_derivative::register),
    ("mine::nansum", nansum::register),
    ("mine::movedim.int", movedim::register),
    ("mine::hstack", hstack::register),
];

impl Tensor {
    /// Computes `sqrt(self² + other²)`, even where the squares would overflow.
    pub fn hypot(&self, other: &Tensor) -> Result<Tensor> {
        call("mine::hypot", &[self.into(), other.into()])
    }

    /// Sums along some dimensions, or all of them, counting NaN as 0.
    pub fn nansum(
        &self,
        dim: Option<&[i64]>,
        keepdim: bool,
        dtype: Option<DType>,
    ) -> Result<Tensor> {
        call(
            "mine::nansum",
            &[self.into(), dim.into(), keepdim.into(), dtype.into()],
        )
    }

    /// Returns a view in which one dimension has moved, and the others keep their order.
    pub fn movedim(&self, source: i64, destination: i64) -> Result<Tensor> {
        call(
            "mine::movedim.int",
            &[self.into(), source.into(), destination.into()],
        )
    }

    /// Joins tensors side by side: matrices by their columns, and vectors end to end.
    pub fn hstack(tensors: &[Tensor]) -> Result<Tensor> {
        call("mine::hstack", &[tensors.into()])
    }
}

/// Returns one of the four operators by its full name, such as `mine::movedim.int`.
pub fn overload(name: &str) -> Result<&'static Overload> {
    static DEFINED: OnceLock<Result<Vec<Overload>>> = OnceLock::new();
    let defined = DEFINED.get_or_init(|| schemas::SCHEMAS.iter().copied().map(define).collect());
    let mut overloads = defined.as_ref().map_err(Error::clone)?.iter();
    overloads.find(|overload| overload.operator().schema().name() == name).ok_or_else(|| {
        let message = format!(
            "unsupported operation: {name} is not declared.\nAdd its schema to new_op/schemas.rs."
        );
        Error::new(ErrorKind::NotImplemented, message)
    })
}

fn define(schema: &str) -> Result<Overload> {
    let overload = Overload::define(schema)?;
    let name = overload.operator().schema().name();
    let mut own = REGISTRATIONS.iter().filter(|(of, _)| *of == name);
    own.try_for_each(|(_, register)| register(&overload))?;
    Ok(overload)
}

fn call(name: &str, args: &[Value]) -> Result<Tensor> {
    let result = overload(name)?.operator().call(args)?.pop();
    result.ok_or_else(|| Error::new(ErrorKind::Runtime, format!("{name} returned no tensor.")))
}

//! Elementwise operators: their checks and their choice of function, shared by every device.

mod binary;
mod checks;
mod composites;
pub(super) mod destination;
mod selection;
mod unary;

use std::sync::Arc;

use smallvec::smallvec;

#[cfg(feature = "fusion")]
pub use checks::is_integer_division;
pub use composites::register_composites;
use destination::Destination;
pub use destination::MapKernel;

use super::table::Signature;
use super::{Operators, copy};
use crate::dispatch::{Key, Value};
use crate::layout::{Dims, broadcast_sizes};
use crate::{Result, Tensor};

pub fn register(ops: &Operators, key: Key, kernel: MapKernel) {
    copy::register(ops, key, kernel);
    let ops = Backend { ops, key, kernel };
    unary::register(&ops);
    binary::register(&ops);
    selection::register(&ops);
    #[cfg(feature = "long-tail")]
    super::long_tail::kernels::register(&ops);
}

/// The operators of one device.
pub(super) struct Backend<'a> {
    ops: &'a Operators,
    key: Key,
    kernel: MapKernel,
}

impl Backend<'_> {
    /// Registers an operator with its in-place and `out` variants, which differ only in their
    /// [`Destination`]. PyTorch calls this a structured kernel.
    pub(super) fn implement<S: Signature + 'static>(
        &self,
        _: S,
        body: fn(Destination, S::Args<'_>) -> Result<Tensor>,
    ) {
        let body: Body = Arc::new(move |to, args| body(to, S::unpack(args)?));
        self.register(S::INDEX, S::IN_PLACE, S::OUT, &body);
    }

    /// The part of `implement` that is not compiled again for each operator.
    fn register(&self, declared: usize, in_place: Option<usize>, out: Option<usize>, body: &Body) {
        for index in [Some(declared), in_place, out].into_iter().flatten() {
            let kernel = self.kernel;
            let body = body.clone();
            self.ops.register(index, self.key.into(), move |call| {
                let out = if Some(index) == in_place {
                    Some(call.arg(0)?)
                } else if Some(index) == out {
                    let last = call.args.len().saturating_sub(1);
                    let out = call.arg(last)?;
                    check_sizes_of_out(out, &call.args[..last])?;
                    Some(out)
                } else {
                    None
                };
                Ok(smallvec![body(Destination { kernel, out }, call.args)?])
            });
        }
    }
}

/// The iterator would stretch the inputs over a larger `out`, as `copy_` needs it to.
fn check_sizes_of_out(out: &Tensor, inputs: &[Value]) -> Result<()> {
    let mut sizes = Dims::new();
    for x in inputs.iter().flat_map(|arg| arg.tensors()) {
        if x.sizes() == out.sizes() {
            return Ok(());
        }
        sizes = broadcast_sizes(&sizes, x.sizes())?;
    }
    out.check_fits(&sizes, out.dtype(), out.device())
}

type Body = Arc<dyn Fn(Destination, &[Value]) -> Result<Tensor> + Send + Sync>;

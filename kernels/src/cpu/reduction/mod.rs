//! Reductions and softmax.
//!
//! Rounding makes a sum depend on the order of its additions. That order is fixed here by the sizes
//! and the vector width alone: threads share out the branches of a tree but never change its shape.

mod columns;
mod fetching;
mod fold;
mod max;
mod row_softmax;
mod sum;
mod tree;

pub use columns::fold_columns;
pub use fetching::fetching_loop;
pub use fold::{ACCUMULATORS, fold_lanes};
pub use max::{argmax, max, maximum};
pub use row_softmax::softmax_row;
pub use sum::{BLOCK, FAN_IN, cascade_sum};
pub use tree::{OnSlab, Tree};

use super::Cpu;
use super::bytes::{elements, output};
use super::simd::{Float, Number};
use super::threads::Items;
use crate::element::DType;
use crate::work::{Reduce, ReduceOp, Softmax};
use crate::{Result, bail, with_simd};

/// About how many cheap elements of work an element of a softmax costs.
const SOFTMAX_COST: usize = 4;

/// Carries out a reduction.
pub fn reduce(work: Reduce<&[u8], &mut [u8]>) -> Result<()> {
    Cpu::current().reduce(work)
}

/// Takes the softmax of each row.
pub fn softmax(work: Softmax<&[u8], &mut [u8]>) -> Result<()> {
    Cpu::current().softmax(work)
}

impl Cpu {
    /// Does what [`reduce`] does, with this much of the processor.
    pub fn reduce(self, work: Reduce<&[u8], &mut [u8]>) -> Result<()> {
        work.check()?;
        match work.input.dtype {
            DType::F32 => self.reduce_as::<f32>(work),
            DType::F64 => self.reduce_as::<f64>(work),
            DType::I64 => self.reduce_as::<i64>(work),
            other => bail!(
                NotImplemented,
                "{:?} has no CPU kernel for {other}.",
                work.op
            ),
        }
    }

    /// Does what [`softmax`] does, with this much of the processor.
    pub fn softmax(self, work: Softmax<&[u8], &mut [u8]>) -> Result<()> {
        work.check()?;
        match work.input.dtype {
            DType::F32 => self.softmax_as::<f32>(work),
            DType::F64 => self.softmax_as::<f64>(work),
            other => bail!(
                NotImplemented,
                "softmax takes float32 or float64, not {other}."
            ),
        }
    }

    fn reduce_as<T: Number>(self, work: Reduce<&[u8], &mut [u8]>) -> Result<()> {
        let Reduce {
            op,
            outer,
            len,
            inner,
            input,
            out,
        } = work;
        let input = elements::<T>(input)?;
        let tree = Tree { cpu: self, op };
        match op {
            _ if outer == 0 || inner == 0 => {}
            ReduceOp::Sum if len == 0 => output(out, outer * inner)?.fill(T::ZERO),
            ReduceOp::Prod if len == 0 => output(out, outer * inner)?.fill(T::ONE),
            ReduceOp::Sum | ReduceOp::Prod | ReduceOp::Max | ReduceOp::Min => {
                let out = output(out, outer * inner)?;
                tree.each_slab(input, [len, inner], out, &Tree::reduce);
            }
            ReduceOp::ArgMax | ReduceOp::ArgMin => {
                let out = output(out, outer * inner)?;
                tree.each_slab(input, [len, inner], out, &Tree::locate);
            }
        }
        Ok(())
    }

    fn softmax_as<T: Float>(self, work: Softmax<&[u8], &mut [u8]>) -> Result<()> {
        let Softmax {
            log,
            rows,
            len,
            input,
            out,
        } = work;
        let input = elements::<T>(input)?;
        let out = output::<T>(out, rows * len)?;
        if out.is_empty() {
            return Ok(());
        }
        let items = Items {
            len: rows,
            step: len,
            cost: len * SOFTMAX_COST,
        };
        self.for_each_share(items, out, &|share, out| {
            let rows = input[share.start * len..].chunks(len);
            for (row, out) in rows.zip(out.chunks_mut(len)) {
                with_simd!(self.level, simd => softmax_row(simd, row, out, log));
            }
        });
        Ok(())
    }
}

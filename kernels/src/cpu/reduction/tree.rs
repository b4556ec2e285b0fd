//! Cutting a reduction into pieces for the kernels, and sharing the pieces among threads.

use std::ops::{Add, Mul};

use super::max::minimum;
use super::{FAN_IN, argmax, cascade_sum, fold_columns, fold_lanes, max, maximum};
use crate::cpu::Cpu;
use crate::cpu::simd::{Number, Vector};
use crate::cpu::threads::{GRAIN, Items};
use crate::with_simd;
use crate::work::ReduceOp;

/// A reduction, and the processor that is left for it.
#[derive(Clone, Copy)]
pub(super) struct Tree {
    pub cpu: Cpu,
    pub op: ReduceOp,
}

/// Reduces a slab, which is a matrix with a column for each result.
type OnSlab<'a, T, R> = &'a (dyn Fn(Tree, &[T], &mut [R]) + Sync);

impl Tree {
    /// Reduces slabs of `[len, inner]` elements until `out` is full. Threads take whole slabs if
    /// there are enough, and otherwise share each.
    pub fn each_slab<T: Number, R: Send>(
        self,
        input: &[T],
        [len, inner]: [usize; 2],
        out: &mut [R],
        on_slab: OnSlab<T, R>,
    ) {
        let items = Items {
            len: out.len() / inner,
            step: inner,
            cost: len * inner,
        };
        let (between, within) = if items.len < self.cpu.threads {
            (self.alone(), self)
        } else {
            (self, self.alone())
        };
        between.cpu.for_each_share(items, out, &|share, out| {
            let slabs = input[share.start * len * inner..].chunks(len * inner);
            for (slab, out) in slabs.zip(out.chunks_mut(inner)) {
                on_slab(within, slab, out);
            }
        });
    }

    /// Reduces each column of a slab. A tall one is cut into bands, whose results make a short one.
    pub fn reduce<T: Number>(self, slab: &[T], out: &mut [T]) {
        let width = out.len();
        let rows = slab.len() / out.len();
        let most_rows = if width == 1 { GRAIN } else { FAN_IN };
        if rows <= most_rows {
            if width == 1 {
                out[0] = self.row(slab);
            } else {
                self.columns(slab, out);
            }
            return;
        }
        let band = rows.div_ceil(FAN_IN).next_multiple_of(most_rows) * width;
        let mut partial = vec![T::ZERO; slab.len().div_ceil(band) * width];
        let items = Items {
            len: partial.len() / width,
            step: width,
            cost: band,
        };
        self.cpu
            .for_each_share(items, &mut partial, &|share, partial| {
                let bands = slab[share.start * band..].chunks(band);
                for (band, out) in bands.zip(partial.chunks_mut(width)) {
                    self.alone().reduce(band, out);
                }
            });
        self.reduce(&partial, out);
    }

    /// Finds the position of each column's maximum or minimum.
    pub fn locate<T: Number>(self, slab: &[T], out: &mut [i64]) {
        if let ([position], ReduceOp::ArgMax) = (&mut *out, self.op) {
            *position = with_simd!(self.cpu.level, simd => argmax(simd, slab)) as i64;
            return;
        }
        let mut extremes = vec![T::ZERO; out.len()];
        self.reduce(slab, &mut extremes);
        // From the last row to the first, so that the first match is the one that stays.
        for (index, row) in slab.chunks(out.len()).enumerate().rev() {
            for ((value, extreme), position) in row.iter().zip(&extremes).zip(&mut *out) {
                if value == extreme || value.partial_cmp(value).is_none() {
                    *position = index as i64;
                }
            }
        }
    }

    fn row<T: Number>(self, row: &[T]) -> T {
        with_simd!(self.cpu.level, simd => match self.op {
            ReduceOp::Sum => cascade_sum(simd, row),
            ReduceOp::Prod => fold_lanes(simd, row, T::ONE, Vector::mul).reduce(Vector::mul),
            ReduceOp::Max | ReduceOp::ArgMax => max(simd, row),
            // Meeting an element twice does not change a minimum, so any serves as the identity.
            ReduceOp::Min | ReduceOp::ArgMin => {
                fold_lanes(simd, row, row[0], minimum).reduce(minimum)
            }
        })
    }

    fn columns<T: Number>(self, slab: &[T], out: &mut [T]) {
        let width = out.len();
        let rows = slab.len() / out.len();
        let items = Items {
            len: width,
            step: 1,
            cost: rows,
        };
        self.cpu.for_each_share(items, out, &|share, out| {
            let matrix = &slab[share.start..];
            with_simd!(self.cpu.level, simd => match self.op {
                ReduceOp::Sum => fold_columns(simd, matrix, rows, width, out, Vector::add),
                ReduceOp::Prod => fold_columns(simd, matrix, rows, width, out, Vector::mul),
                ReduceOp::Max | ReduceOp::ArgMax => {
                    fold_columns(simd, matrix, rows, width, out, maximum)
                }
                ReduceOp::Min | ReduceOp::ArgMin => {
                    fold_columns(simd, matrix, rows, width, out, minimum)
                }
            });
        });
    }

    fn alone(self) -> Self {
        Self {
            cpu: Cpu::new(self.cpu.level, 1),
            ..self
        }
    }
}

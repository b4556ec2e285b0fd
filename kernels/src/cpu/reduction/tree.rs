//! Cutting a reduction into pieces for the kernels, and sharing the pieces among threads.

use std::ops::{Add, Mul};

use super::max::minimum;
use super::{FAN_IN, cascade_sum, fold_columns, fold_lanes, max, maximum};
use crate::cpu::Cpu;
use crate::cpu::simd::{Number, Vector};
use crate::cpu::threads::{GRAIN, Items};
use crate::with_simd;
use crate::work::ReduceOp;

/// A reduction, and the processor that is left for it.
#[derive(Clone, Copy, Debug)]
pub struct Tree {
    /// The instructions and the threads that it may use.
    pub cpu: Cpu,
    /// What it computes.
    pub op: ReduceOp,
}

/// Reduces a slab, which is a matrix with a column for each result.
pub type OnSlab<'a, T, R> = &'a (dyn Fn(Tree, &[T], &mut [R]) + Sync);

impl Tree {
    /// Reduces slabs of `[len, inner]` elements until `out` is full. Threads take whole slabs if
    /// there are enough, and otherwise share each.
    ///
    /// The slabs follow one another in `input`, which may go on after the last. Each has `inner`
    /// results in `out`. Call `on_slab` once for each, with a tree, exactly that slab and exactly
    /// its results. Neither `len` nor `inner` is 0.
    ///
    /// With at least as many slabs as `self.cpu` has threads, divide the slabs among the threads
    /// with [`Cpu::for_each_share`], and give `on_slab` the tree `self.alone()`. With fewer, go
    /// through them on this thread, and give it `self`. A slab costs its number of elements.
    pub fn each_slab<T: Number, R: Send>(
        self,
        input: &[T],
        [len, inner]: [usize; 2],
        out: &mut [R],
        on_slab: OnSlab<T, R>,
    ) {
        // exercise: cpu-reduction/slabs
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
        // end exercise
    }

    /// Reduces each column of a slab. A tall one is cut into bands, whose results make a short one.
    ///
    /// The slab is row-major, with `out.len()` columns and at least one row. It is *short* if its
    /// rows are no more than a limit: [`GRAIN`] if it has one column, and otherwise [`FAN_IN`]. A
    /// short slab goes to `self.row` if it has one column, and otherwise to `self.columns`.
    ///
    /// The height of a tall slab's bands is the smallest multiple of that limit which makes at most
    /// `FAN_IN` bands; the last band may be lower. This function reduces each band to one row, and
    /// then the slab of those rows. Divide the bands among threads with [`Cpu::for_each_share`]. A
    /// band costs its number of elements, and is reduced by `self.alone()`.
    pub fn reduce<T: Number>(self, slab: &[T], out: &mut [T]) {
        // exercise: cpu-reduction/tree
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
        // end exercise
    }

    /// Finds the position of each column's maximum or minimum.
    ///
    /// The slab is as for [`reduce`](Self::reduce), which finds the extreme values themselves when
    /// `self.op` is `ArgMax` or `ArgMin`, as it is here. A position is the number of a row: the
    /// first that holds a NaN in that column or, if none does, the first that holds the extreme.
    /// What `out` held is ignored. For speed, leave the `ArgMax` of a single column to
    /// [`argmax`](super::argmax), and otherwise read the slab row by row.
    pub fn locate<T: Number>(self, slab: &[T], out: &mut [i64]) {
        // exercise: cpu-reduction/locate
        if let ([position], ReduceOp::ArgMax) = (&mut *out, self.op) {
            *position = with_simd!(self.cpu.level, simd => super::argmax(simd, slab)) as i64;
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
        // end exercise
    }

    /// Reduces neighbouring elements to one, on this thread.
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

    /// Reduces each column of a short slab. Threads take some columns each.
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

    /// Returns the same reduction, for one thread.
    fn alone(self) -> Self {
        Self {
            cpu: Cpu::new(self.cpu.level, 1),
            ..self
        }
    }
}

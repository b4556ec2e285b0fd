//! Gather and scatter.

use std::ops::Range;

use crate::Result;
use crate::cpu::Cpu;
use crate::cpu::bytes::{cast, cast_mut, element_bytes, elements, output};
use crate::cpu::threads::Items;
use crate::element::DType;
use crate::work::{Gather, Lookup, Loop, Memory, Scatter};

/// Evaluates an expression with a name bound to a type of `size` bytes. Moving an element does not
/// depend on what it means, so five kernels serve all the dtypes.
macro_rules! with_type_of_size {
    ($size:expr, $T:ident => $body:expr) => {
        with_type_of_size!(@arms $size, $T, $body, 1 2 4 8 16)
    };
    (@arms $size:expr, $T:ident, $body:expr, $($bytes:literal)+) => {
        match $size {
            $($bytes => {
                type $T = [u8; $bytes];
                $body
            })+
            other => unreachable!("no dtype has {other} bytes"),
        }
    };
}

/// Carries out a gather.
pub fn gather(work: Gather<&[u8], &mut [u8]>) -> Result<()> {
    work.check()?;
    let Gather { lookup, out } = work;
    let Some(walk) = Walk::new(&lookup)? else {
        return Ok(());
    };
    let table = &lookup.table;
    let table = &table.memory[element_bytes(table.memory, table.dtype, table.offset)?];
    with_type_of_size!(out.dtype.size(), T => {
        read::<T>(&walk, cast(table), output(out, walk.count)?);
    });
    Ok(())
}

/// Carries out a scatter. It takes one thread, since any two indices may name the same element.
pub fn scatter(work: Scatter<&[u8], &mut [u8]>) -> Result<()> {
    work.check()?;
    let Scatter {
        lookup,
        source,
        accumulate,
    } = work;
    let Some(walk) = Walk::new(&lookup)? else {
        return Ok(());
    };
    let range = element_bytes(lookup.table.memory, source.dtype, lookup.table.offset)?;
    let table = &mut lookup.table.memory[range];
    match (accumulate, source.dtype) {
        (true, DType::F32) => write(&walk, cast_mut(table), elements(source)?, |a: f32, b| a + b),
        (true, DType::F64) => write(&walk, cast_mut(table), elements(source)?, |a: f64, b| a + b),
        (true, _) => write(&walk, cast_mut(table), elements(source)?, i64::wrapping_add),
        (false, dtype) => with_type_of_size!(dtype.size(), T => {
            write(&walk, cast_mut(table), elements(source)?, |_, new: T| new)
        }),
    }
    Ok(())
}

fn read<T: Copy + Send + Sync>(walk: &Walk, table: &[T], out: &mut [T]) {
    let items = Items {
        len: walk.count,
        step: 1,
        cost: 1,
    };
    Cpu::current().for_each_share(items, out, &|share, out| {
        walk.for_each_line(share.clone(), &mut |line| {
            let out = &mut out[line.items.start - share.start..][..line.items.len()];
            if let Some(row) = walk.whole_row(&line) {
                return out.copy_from_slice(&table[row]);
            }
            for (i, out) in out.iter_mut().enumerate() {
                if let Some(position) = walk.position(&line, i) {
                    *out = table[position];
                }
            }
        });
    });
}

fn write<T: Copy>(walk: &Walk, table: &mut [T], source: &[T], combine: impl Fn(T, T) -> T) {
    walk.for_each_line(0..walk.count, &mut |line| {
        let source = &source[line.items.clone()];
        if let Some(row) = walk.whole_row(&line) {
            for (old, &new) in table[row].iter_mut().zip(source) {
                *old = combine(*old, new);
            }
            return;
        }
        for (i, &new) in source.iter().enumerate() {
            if let Some(position) = walk.position(&line, i) {
                table[position] = combine(table[position], new);
            }
        }
    });
}

/// The way through a lookup's coordinates, which is the same for every dtype.
struct Walk<'a> {
    count: usize,
    loops: smallvec::SmallVec<[Loop; 5]>,
    indices: &'a [i64],
    /// The table's size and stride along the dimension that the indices count.
    len: usize,
    step: usize,
}

/// A stretch of the innermost loop, with the offsets at which it starts.
struct Line {
    items: Range<usize>,
    table: usize,
    index: usize,
}

impl<'a> Walk<'a> {
    /// Returns `None` if there is nothing to visit.
    fn new(lookup: &Lookup<impl Memory, &'a [u8]>) -> Result<Option<Self>> {
        let &Lookup {
            sizes,
            dim,
            len,
            ref table,
            index,
        } = lookup;
        if sizes.contains(&0) {
            return Ok(None);
        }
        let indices = cast(&index.memory[element_bytes(index.memory, index.dtype, index.offset)?]);
        let count = sizes.iter().product();
        let step = table.strides[dim];
        Ok(Some(Self {
            count,
            loops: lookup.loops(),
            indices,
            len,
            step,
        }))
    }

    fn for_each_line(&self, items: Range<usize>, visit: &mut dyn FnMut(Line)) {
        let mut start = items.start;
        while start < items.end {
            let mut rest = start;
            let mut table = 0;
            let mut index = 0;
            for each in &self.loops {
                table += rest % each.size * each.table_stride;
                index += rest % each.size * each.index_stride;
                rest /= each.size;
            }
            let end = (start + 1)
                .next_multiple_of(self.loops[0].size)
                .min(items.end);
            visit(Line {
                items: start..end,
                table,
                index,
            });
            start = end;
        }
    }

    /// Returns where item `i` of a line lies in the table, unless its index is out of range.
    #[inline]
    fn position(&self, line: &Line, i: usize) -> Option<usize> {
        let Loop {
            table_stride,
            index_stride,
            ..
        } = self.loops[0];
        let place = usize::try_from(self.indices[line.index + i * index_stride]).ok()?;
        (place < self.len).then(|| line.table + i * table_stride + place * self.step)
    }

    /// Returns where a line lies if one index picks all of it, with no gaps, as in an embedding.
    fn whole_row(&self, line: &Line) -> Option<Range<usize>> {
        let Loop {
            table_stride: 1,
            index_stride: 0,
            ..
        } = self.loops[0]
        else {
            return None;
        };
        self.position(line, 0)
            .map(|start| start..start + line.items.len())
    }
}

//! A fused program on the CPU, with no compiler: the elementwise kernels take every step on one
//! small block of the work before any goes on to the next. The values between steps stay in cache.

mod blocks;
mod slots;

use std::sync::OnceLock;

pub use slots::assign_slots;

use super::Cpu;
use super::threads::{GRAIN, share_len};
use crate::Result;
use crate::work::{Feed, Program};

/// Carries out a program, given a feed for each load and memory for each store.
pub fn run(program: &Program, feeds: &[Feed<&[u8]>], outputs: Vec<&mut [u8]>) -> Result<()> {
    Cpu::current().fused(program, feeds, outputs)
}

/// One thread's part of the work.
struct Share<'a> {
    sizes: Vec<usize>,
    feeds: Vec<Feed<&'a [u8]>>,
    outputs: Vec<&'a mut [u8]>,
}

impl Cpu {
    /// Does what [`fused::run`](run) does, with this much of the processor.
    pub fn fused(
        self,
        program: &Program,
        feeds: &[Feed<&[u8]>],
        outputs: Vec<&mut [u8]>,
    ) -> Result<()> {
        let count = program.check()?;
        program.check_operands(feeds, &outputs)?;
        if count == 0 {
            return Ok(());
        }
        let mut rest = Share {
            sizes: program.sizes.clone(),
            feeds: feeds.to_vec(),
            outputs,
        };
        let mut shares = Vec::new();
        if let Some(dim) = outermost(program) {
            let cost = (count / program.sizes[dim]).saturating_mul(program.steps.len());
            let len = share_len(program.sizes[dim], GRAIN.div_ceil(cost), self.threads);
            while rest.sizes[dim] > len {
                shares.push(rest.split_off(program, dim, len));
            }
        }
        shares.push(rest);

        let slots = assign_slots(program);
        let failure = OnceLock::new();
        self.for_each(shares.into_iter(), &|share| {
            if let Err(error) = blocks::run(Cpu::new(self.level, 1), program, &slots, share) {
                failure.get_or_init(|| error);
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}

/// Finds a dimension whose stride steps over all the others in every output, so that cutting along
/// it cuts each output's memory in two. Without one, a single thread does the work.
fn outermost(program: &Program) -> Option<usize> {
    let sizes = &program.sizes;
    (0..sizes.len()).filter(|&dim| sizes[dim] > 1).find(|&dim| {
        program.stores.iter().all(|store| {
            let others = (0..sizes.len()).filter(|&other| other != dim);
            let reach = others.map(|other| (sizes[other] - 1) * store.strides[other]);
            reach.sum::<usize>() < store.strides[dim]
        })
    })
}

impl Share<'_> {
    /// Takes the first `len` indices of the outermost dimension away, and returns them.
    fn split_off(&mut self, program: &Program, dim: usize, len: usize) -> Self {
        let mut first = Self {
            sizes: self.sizes.clone(),
            feeds: self.feeds.clone(),
            outputs: Vec::new(),
        };
        first.sizes[dim] = len;
        self.sizes[dim] -= len;
        for (feed, load) in self.feeds.iter_mut().zip(&program.loads) {
            if let (Feed::Memory(_, offset), Some(strides)) = (feed, &load.strides) {
                *offset += len * strides[dim];
            }
        }
        for (output, store) in self.outputs.iter_mut().zip(&program.stores) {
            let nbytes = len * store.strides[dim] * program.steps[store.step].dtype.size();
            let (head, tail) = std::mem::take(output).split_at_mut(nbytes);
            first.outputs.push(head);
            *output = tail;
        }
        first
    }
}

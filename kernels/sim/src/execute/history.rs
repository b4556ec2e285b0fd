//! The race detector's memory: for each word of a region, who last touched it.

use super::order::Order;
use crate::Operation;

/// One past access, packed, since there are three for every word.
#[derive(Clone, Copy, Default)]
pub(super) struct Stamp {
    pub turn: u32,
    pc_and_operation: u32,
}

impl Stamp {
    fn new(turn: u32, pc: u32, operation: Operation) -> Self {
        Self {
            turn,
            pc_and_operation: pc << 2 | operation as u32,
        }
    }

    pub fn pc(self) -> u32 {
        self.pc_and_operation >> 2
    }

    pub fn operation(self) -> Operation {
        match self.pc_and_operation & 3 {
            0 => Operation::Load,
            1 => Operation::Store,
            _ => Operation::Atomic,
        }
    }
}

/// The last store, and two of the loads or atomics since. Two are enough to have one that is not
/// the running thread's own.
#[derive(Clone, Copy, Default)]
struct Cell {
    store: Stamp,
    others: [Stamp; 2],
}

impl Cell {
    /// Records `new`, unless it races with an earlier access: then returns that.
    #[inline]
    fn touch(&mut self, new: Stamp, order: &Order) -> Result<(), Stamp> {
        let operation = new.operation();
        if !order.precedes(self.store.turn) {
            return Err(self.store);
        }
        // Loads agree with loads, and atomics with atomics.
        for other in self.others {
            if other.operation() != operation && !order.precedes(other.turn) {
                return Err(other);
            }
        }
        if operation == Operation::Store {
            *self = Self {
                store: new,
                others: Default::default(),
            };
        } else {
            self.others[usize::from(!order.precedes(self.others[0].turn))] = new;
        }
        Ok(())
    }
}

const PAGE_BYTES: usize = 1024;

/// A page has no cells until it is touched, then one a word, and one a byte once part of a word is
/// accessed.
#[derive(Default)]
pub(super) struct History {
    pages: Vec<Vec<Cell>>,
}

impl History {
    pub fn forget(&mut self) {
        self.pages.iter_mut().for_each(Vec::clear);
    }

    /// Records an access to `bytes` bytes at `offset`, or returns the access that it races with.
    #[inline]
    pub fn touch(
        &mut self,
        offset: usize,
        bytes: usize,
        operation: Operation,
        pc: u32,
        order: &Order,
    ) -> Result<(), Stamp> {
        let stamp = Stamp::new(order.now(), pc, operation);
        let whole_words = (offset | bytes).is_multiple_of(4);
        let mut at = offset;
        while at < offset + bytes {
            let (number, within) = (at / PAGE_BYTES, at % PAGE_BYTES);
            match self.pages.get_mut(number) {
                Some(page) if page.len() == PAGE_BYTES / 4 && whole_words => {
                    page[within / 4].touch(stamp, order)?;
                    at += 4;
                }
                Some(page) if page.len() == PAGE_BYTES => {
                    page[within].touch(stamp, order)?;
                    at += 1;
                }
                _ => self.refine(number),
            }
        }
        Ok(())
    }

    #[cold]
    fn refine(&mut self, number: usize) {
        if self.pages.len() <= number {
            self.pages.resize_with(number + 1, Vec::new);
        }
        let page = &mut self.pages[number];
        if page.is_empty() {
            page.resize(PAGE_BYTES / 4, Cell::default());
        } else {
            *page = page.iter().flat_map(|&cell| [cell; 4]).collect();
        }
    }
}

//! A stretch of memory that a kernel may use: a buffer, a shared array or a `__device__` variable.

use super::history::History;
use crate::Space;

pub(super) struct Region {
    pub start: u64,
    pub bytes: usize,
    /// What findings call it.
    pub name: String,
    /// `None` for a `__device__` or `__constant__` variable, whose traffic is not counted.
    pub space: Option<Space>,
    /// Whether each byte has been written. Empty if all have.
    pub written: Vec<bool>,
    pub history: History,
}

impl Region {
    pub fn new(start: u64, bytes: usize, name: String, space: Option<Space>) -> Self {
        let written = if space == Some(Space::Shared) {
            vec![false; bytes]
        } else {
            Vec::new()
        };
        Self {
            start,
            bytes,
            name,
            space,
            written,
            history: History::default(),
        }
    }

    pub fn is_shared(&self) -> bool {
        self.space == Some(Space::Shared)
    }

    #[inline]
    pub fn holds(&self, address: u64, bytes: u64) -> bool {
        let offset = address.wrapping_sub(self.start);
        offset < self.bytes as u64 && bytes <= self.bytes as u64 - offset
    }

    /// How far outside it `address` is.
    pub fn distance(&self, address: u64) -> u64 {
        self.start
            .saturating_sub(address)
            .max(address.saturating_sub(self.start + self.bytes as u64))
    }

    /// Names the place of an access, as an element if the access has the size of one.
    pub fn describe(&self, address: u64, bytes: u64) -> String {
        let (offset, size) = (address.wrapping_sub(self.start) as i64, bytes as i64);
        if size > 0 && offset % size == 0 && (self.bytes as u64).is_multiple_of(bytes) {
            let count = self.bytes as u64 / bytes;
            let elements = if count == 1 { "element" } else { "elements" };
            format!(
                "element {} of {} ({count} {elements} of {bytes} bytes)",
                offset / size,
                self.name
            )
        } else {
            format!(
                "the {bytes} bytes at offset {offset} of {} ({} bytes)",
                self.name, self.bytes
            )
        }
    }

    #[inline]
    pub fn is_written(&self, offset: usize, bytes: usize) -> bool {
        match self.written.get(offset..offset + bytes) {
            Some(&[a, b, c, d]) => a & b & c & d,
            Some(flags) => flags.iter().all(|&flag| flag),
            None => true,
        }
    }

    #[inline]
    pub fn set_written(&mut self, offset: usize, bytes: usize, written: bool) {
        match self.written.get_mut(offset..offset + bytes) {
            Some(flags @ [_, _, _, _]) => flags.copy_from_slice(&[written; 4]),
            Some(flags) => flags.fill(written),
            None => {}
        }
    }
}

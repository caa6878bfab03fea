//! Which part of a list to read.

use shared::Page;

/// The most items that one call returns. A `limit` is held between 1 and this.
pub const MOST: u32 = 500;

#[derive(Debug, Clone, Copy)]
pub struct Window {
    pub limit: u32,
    pub offset: u32,
}

impl Window {
    pub fn new(limit: u32, offset: Option<u32>) -> Self {
        Self { limit: limit.clamp(1, MOST), offset: offset.unwrap_or(0) }
    }

    pub fn first(limit: u32) -> Self {
        Self { limit: limit.min(MOST), offset: 0 }
    }

    /// This part of a list that is already in memory.
    pub fn of<T>(self, all: Vec<T>) -> Page<T> {
        self.page(all.into_iter().skip(self.offset as usize).collect())
    }

    /// The `LIMIT` for a query: one row more, which tells whether the list goes on without a count.
    pub(super) fn probe(self) -> u32 {
        self.limit + 1
    }

    pub(super) fn page<T>(self, mut items: Vec<T>) -> Page<T> {
        let more = items.len() > self.limit as usize;
        items.truncate(self.limit as usize);
        Page { items, more }
    }
}

//! Nothing is pinned.

use super::memory::OutOfMemory;
use std::ops::Range;

pub struct Pinning;

pub enum Places {}

impl Places {
    pub fn claim(
        _: &Pinning, _: Option<&()>, _: Range<usize>,
    ) -> Result<Option<Self>, OutOfMemory> {
        Ok(None)
    }

    pub fn room(&self) -> usize {
        match *self {}
    }

    /// # Safety
    /// As in the real seam.
    pub unsafe fn pin_this_thread(&self, _seat: usize) {}
}

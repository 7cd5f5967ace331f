//! Nothing is pinned.

use super::memory::OutOfMemory;

pub struct Pinning;

pub enum Places {}

impl Places {
    pub fn claim(_: &Pinning, _: Option<&()>, _: usize) -> Result<Option<Self>, OutOfMemory> {
        Ok(None)
    }

    pub fn room(&self) -> usize {
        match *self {}
    }

    pub fn pin_this_thread(&self, _seat: usize) {}
}

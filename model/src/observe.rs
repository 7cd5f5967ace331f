//! Nothing is observed.

#[path = "../../src/observe/notes.rs"]
mod notes;

pub use notes::{Activity, Code, Kind, Part, Profile, Turnout};

use crate::sys::clock::Nanos;
use crate::sys::memory::OutOfMemory;
use crate::sys::sync::Arc;
use std::num::NonZeroU16;

pub fn is_off() -> bool {
    true
}

pub fn without_pool() -> Option<&'static Account> {
    None
}

/// As large as the real one, so that a job takes as many lines.
#[derive(Clone, Copy)]
pub struct Loop(pub NonZeroU16);

impl Loop {
    pub fn of(_: Code, _: (&[usize], &[usize])) -> Self {
        Self(NonZeroU16::MIN)
    }
}

pub enum Meter {}

impl Meter {
    pub fn new(_: Profile, _: bool) -> Result<Option<Self>, OutOfMemory> {
        Ok(None)
    }

    pub fn account(&self) -> Option<&Arc<Account>> {
        match *self {}
    }
}

pub enum Account {}

impl Account {
    pub fn time_inline(&self, _: Loop, _: bool, _: impl FnOnce()) {}

    pub fn begin_call(&self) -> Nanos {
        match *self {}
    }

    pub fn call_start(&self) -> Nanos {
        match *self {}
    }

    pub fn end_call(&self, _: Loop, _: Nanos, _: Turnout) {}

    pub fn note_part(&self, _: Loop, _: usize, _: u64, _: Part) {}

    pub fn note(&self, _: usize, _: Activity) {}
}

//! What the pool and the scheduler tell an observer.

use crate::sys::clock::Nanos;
use std::ops::Range;
use std::panic::Location;
use std::ptr;

/// What a loop's task is known by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Code {
    Function(usize),
    /// A Rust closure has no address.
    Source(&'static Location<'static>),
}

impl Code {
    #[inline(always)]
    pub fn address(self) -> usize {
        match self {
            Self::Function(address) => address,
            Self::Source(location) => ptr::from_ref(location).addr(),
        }
    }
}

/// Whose threads a pool has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    CallerAndWorkers,
    Workers,
    Executor,
    HostLoop,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Profile {
    pub kind: Kind,
    pub threads: usize,
    /// Those that it may keep busy.
    pub processors: usize,
}

/// One thread's stretch of work in a job.
#[derive(Default)]
pub struct Part {
    pub time: Range<Nanos>,
    /// For how much of that it left items to faster threads.
    pub waited: Nanos,
    pub steals: u32,
    /// Beside those that it stole.
    pub has_run_items: bool,
}

impl Part {
    #[inline(always)]
    pub fn worked(&self) -> Nanos {
        self.time.end.saturating_sub(self.time.start).saturating_sub(self.waited)
    }
}

/// How a call that held the turn was run.
pub struct Turnout {
    /// With the caller.
    pub invited: usize,
    /// The number of the last job.
    pub job: u64,
}

/// A change in what a seat's thread does.
pub enum Activity {
    Arrives,
    /// The proxy, after a call.
    Waits,
    Parks,
    /// Because a call wants it.
    WakesUp,
    /// For any other reason.
    Stirs,
    Leaves,
}

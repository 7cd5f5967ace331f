//! What the planner decides for one call, and what it is told afterwards.

use crate::sys::clock::{MICROSECOND, MILLISECOND, Nanos};

/// Moving a claim to a far core costs about half of this.
const BITE: Nanos = MICROSECOND;
/// With less than this for each thread, a helper that looks for more only delays the call's end.
const WORTH_STEALING: Nanos = 4 * MICROSECOND;
/// The least and the most that a caller spins for a helper. Sleeping sooner would add a wake-up to
/// most calls; spinning longer keeps a helper that lost its processor from taking ours.
const PATIENCE: (Nanos, Nanos) = (50 * MICROSECOND, MILLISECOND);

/// Each claim is a task call, so a thread usually takes half of its share. Where a few items hold
/// most of the work, that would be all of them.
pub const HALVES: u8 = 2;
const SLIVERS: u8 = 16;

pub struct Plan {
    /// How many threads to invite, with the caller.
    pub width: usize,
    /// How many seats have a processor to themselves. Later ones only visit: see `serve.rs`.
    pub room: usize,
    /// Whether to find out if the items sleep, in which case more threads than processors pay.
    pub probes_sleep: bool,
    /// Whether to give the planner a census.
    pub wants_census: bool,
    /// Whether the site's cost is new or in doubt.
    pub is_learning: bool,
    /// The call's cost on one thread, if known.
    pub(super) cost: Option<Nanos>,
    pub(super) blocks: bool,
    pub(super) is_uneven: bool,
    pub(super) site: u64,
    pub(super) timing: Option<Timing>,
    /// For the ledger: how long the call would take without the threads that it judges.
    pub(super) to_beat: Option<Nanos>,
}

/// Why a call is timed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Timing {
    Sample,
    Trial,
}

#[derive(Clone, Copy, Default)]
pub struct Outcome {
    /// The time that all threads worked, and that seat 0 did, at full speed. `None` if that is
    /// how long the call took.
    pub busy: Option<(Nanos, Nanos)>,
    /// How many threads took part in the end, if a watcher had to bring more.
    pub rescued_by: Option<usize>,
}

impl Plan {
    /// For a call that gets every thread whatever it costs, and so teaches nothing.
    pub fn for_all(threads: usize) -> Self {
        Self {
            width: threads,
            room: threads,
            probes_sleep: false,
            wants_census: false,
            is_learning: false,
            cost: None,
            blocks: false,
            is_uneven: false,
            site: 0,
            timing: None,
            to_beat: None,
        }
    }

    /// Whether the site is new to the pool.
    pub fn is_first(&self) -> bool {
        self.cost.is_none()
    }

    /// On one thread. Zero if unknown.
    pub fn cost(&self) -> Nanos {
        self.cost.unwrap_or(0)
    }

    pub fn is_timed(&self) -> bool {
        self.timing.is_some() || self.to_beat.is_some()
    }

    /// Whether each thread reports how long it worked.
    pub fn times_threads(&self) -> bool {
        self.is_sample() || self.to_beat.is_some()
    }

    fn is_sample(&self) -> bool {
        self.timing == Some(Timing::Sample)
    }

    /// How many of `items` are worth a claim of their own.
    #[inline]
    pub fn bite(&self, items: usize) -> usize {
        let bites = self.cost.map_or(items, |cost| (cost / BITE) as usize);
        (items / bites.max(1)).max(1)
    }

    /// Into how many parts a claim divides a share. A sample shows whether halves would do again.
    #[inline]
    pub fn parts(&self) -> u8 {
        if self.is_uneven && !self.is_sample() { SLIVERS } else { HALVES }
    }

    #[inline]
    pub fn is_long(&self, width: usize) -> bool {
        self.cost.is_none_or(|cost| cost >= WORTH_STEALING * width as Nanos)
    }

    #[inline]
    pub fn patience(&self) -> Nanos {
        // With more threads than processors, a spinning caller holds up those that it waits for.
        if self.blocks { 0 } else { (self.cost() / 4).clamp(PATIENCE.0, PATIENCE.1) }
    }
}

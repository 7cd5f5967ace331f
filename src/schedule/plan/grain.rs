//! The grain: the least work that pays for one more thread.
//!
//! No model gives it. Sharing a call moves its data between caches, which slows the calls after
//! it, by an amount that depends on the network and on where the threads happen to run. So the
//! pool tries other grains now and then, on whole rounds of its workload, and keeps the fastest.

use super::trial::{LEVELS, Trial};
use crate::sys::clock::{MILLISECOND, Nanos};

/// The grain at level 0 is 512 ns, about one hand-over and back between near cores. Each level
/// doubles it; at the last, calls of 131 µs and more are still shared.
const FINEST_LOG: usize = 9;
/// Shares calls from 4 µs, which gains little or loses little wherever the cores are.
const FIRST_LEVEL: usize = 2;
/// Below this cost, no grain shares a call.
pub const TRIVIAL: Nanos = 2 << FINEST_LOG;
/// A level is tried again after this many times what its last trial lost.
const THRIFT: Nanos = 400;
/// The least work between two trials, which lets the sites' costs settle.
const LEAST_INTERVAL: Nanos = MILLISECOND;
/// What timing one call costs.
const TIMING_COST: Nanos = 60;

/// How many threads a call of `cost` gets at `level`.
#[inline(always)]
pub fn width(level: usize, cost: Nanos, limit: usize) -> usize {
    (cost >> (FINEST_LOG + level)).min(limit as Nanos).max(1) as usize
}

pub struct Grain {
    level: usize,
    /// The work done so far: a clock that stands still while the pool is idle.
    work: Nanos,
    next_trial: Nanos,
    /// When each level may next be tried.
    due: [Nanos; LEVELS],
    trial: Option<Trial>,
}

impl Grain {
    pub fn new() -> Self {
        Self {
            level: FIRST_LEVEL,
            work: 0,
            next_trial: LEAST_INTERVAL,
            due: [0; LEVELS],
            trial: None,
        }
    }

    /// The level in force.
    #[inline]
    pub fn level(&self) -> usize {
        self.trial.as_ref().map_or(self.level, Trial::level)
    }

    /// Counts a call of known cost. True if a trial wants it timed, and given to `record`.
    #[inline]
    pub fn admit(&mut self, key: u64, cost: Nanos, limit: usize) -> bool {
        self.work += cost;
        self.work >= self.next_trial && self.admit_to_trial(key, cost, limit)
    }

    #[inline(never)]
    fn admit_to_trial(&mut self, key: u64, cost: Nanos, limit: usize) -> bool {
        let trial = self
            .trial
            .get_or_insert_with(|| Trial::new(self.level, self.due.map(|due| due <= self.work)));
        if trial.admit(key, cost, limit) {
            return true;
        }
        self.level = trial.winner();
        for (level, loss) in trial.losses() {
            self.due[level] = self.work + THRIFT * loss;
        }
        self.next_trial = self.work + LEAST_INTERVAL.max(THRIFT * TIMING_COST * trial.calls());
        self.trial = None;
        false
    }

    pub fn record(&mut self, start: Nanos, end: Nanos) {
        if let Some(trial) = &mut self.trial {
            trial.record(start, end);
        }
    }
}

//! The grain: the least work that pays for one more thread.
//!
//! No model gives it. Sharing a call moves its data between caches, which slows the calls after
//! it, by an amount that depends on the network and on where the threads happen to run. So the
//! pool tries other grains now and then, on whole rounds of its workload, and keeps the fastest.

use super::trial::{LEVELS, Trial, WidthAt};
use crate::sys::clock::{MILLISECOND, Nanos};

/// The grain at level 0 is 32 ns, which gives the least call that is ever shared eight threads. Each
/// level doubles it; at the last, calls of 131 µs and more are still shared.
const FINEST_LOG: usize = 5;
/// Shares calls from 4 µs, which gains little or loses little wherever the cores are.
const FIRST_LEVEL: usize = 6;
/// A level is tried again after this many times what its last trial lost.
const THRIFT: Nanos = 400;
/// The same for a coarser level. It can become better only by the present one becoming slower,
/// which a trial notices by itself.
const COARSER_THRIFT: Nanos = 5000;
/// A level's wait grows by at most this factor, or a coarser one's by its square, so that one
/// unlucky trial is soon put right.
const WAIT_GROWTH: Nanos = 4;
/// The least work between two trials.
const LEAST_INTERVAL: Nanos = MILLISECOND;
/// Sites are not sampled during a trial, so one level's laps are followed by this many times their
/// work without one.
const SETTLING: Nanos = 8;
/// What timing one call costs.
const TIMING_COST: Nanos = 60;

/// How often the grain of `level` can be doubled within `cost`.
#[inline(always)]
pub fn doublings(level: usize, cost: Nanos) -> usize {
    (cost >> (FINEST_LOG + level) | 1).ilog2() as usize
}

/// The least cost that `level` shares.
#[inline(always)]
pub fn least_shared(level: usize) -> Nanos {
    2 << (FINEST_LOG + level)
}

/// Its times are readings of the planner's clock of work done.
pub struct Grain {
    level: usize,
    /// The time for each call when this level was last found best.
    pace: Nanos,
    next_trial: Nanos,
    /// When each level may next be tried.
    due: [Nanos; LEVELS],
    /// How long each was last made to wait.
    waits: [Nanos; LEVELS],
    trial: Option<Trial>,
}

impl Grain {
    pub fn new() -> Self {
        Self {
            level: FIRST_LEVEL,
            pace: 0,
            next_trial: LEAST_INTERVAL,
            due: [0; LEVELS],
            waits: [0; LEVELS],
            trial: None,
        }
    }

    /// The level in force.
    #[inline]
    pub fn level(&self) -> usize {
        self.trial.as_ref().map_or(self.level, Trial::level)
    }

    #[inline(always)]
    pub fn is_on_trial(&self) -> bool {
        self.trial.is_some()
    }

    /// Whether a trial wants this call timed, and given to `record`.
    #[inline(always)]
    pub fn admit(&mut self, key: u64, cost: Nanos, now: Nanos, width_at: WidthAt) -> bool {
        now >= self.next_trial && self.admit_to_trial(key, cost, now, width_at)
    }

    #[inline(never)]
    fn admit_to_trial(&mut self, key: u64, cost: Nanos, now: Nanos, width_at: WidthAt) -> bool {
        let trial = self.trial.get_or_insert_with(|| {
            Trial::new(self.level, self.pace, self.due.map(|due| due <= now))
        });
        if trial.admit(key, cost, width_at) {
            return true;
        }
        let least = LEAST_INTERVAL.max(SETTLING * trial.incumbent_work());
        let interval = least.max(THRIFT * TIMING_COST * trial.calls());
        for (level, loss) in trial.losses() {
            let longest = WAIT_GROWTH * self.waits[level].max(interval);
            self.waits[level] = if level > trial.winner() {
                loss.saturating_mul(COARSER_THRIFT).min(longest * WAIT_GROWTH)
            } else {
                loss.saturating_mul(THRIFT).min(longest)
            };
            self.due[level] = now + self.waits[level];
        }
        (self.level, self.pace, self.next_trial) =
            (trial.winner(), trial.winning_pace(), now + interval);
        self.trial = None;
        false
    }

    pub fn record(&mut self, start: Nanos, end: Nanos) {
        if let Some(trial) = &mut self.trial {
            trial.record(start, end);
        }
    }
}

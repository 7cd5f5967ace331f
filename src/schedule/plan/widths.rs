//! From a call's cost to its number of threads: 2, 4, 6 and 8 as the cost doubles, then 16, 32 and
//! so on. Such counts are within a few per cent of the best, fill whole clusters of cores, and change
//! seldom, so shares stay put.
//!
//! The first eight threads and the further ones each have a grain. Those are on other clusters, and
//! are often asleep because few calls need them.

use super::grain::{Grain, doublings, least_shared};
use crate::sys::clock::Nanos;

/// Up to here each thread adds to a call's overhead. Beyond, each doubling does.
pub const FEW: usize = 8;

pub struct Widths {
    few: Grain,
    many: Grain,
}

#[inline(always)]
fn width([few, many]: [usize; 2], cost: Nanos, limit: usize) -> usize {
    match 2 * doublings(few, cost) {
        width @ ..FEW => width.max(1),
        _ => FEW.max(1 << doublings(many, cost).min(16)),
    }
    .min(limit)
}

impl Widths {
    pub fn new() -> Self {
        Self { few: Grain::new(), many: Grain::new() }
    }

    #[inline(always)]
    pub fn of(&self, cost: Nanos, limit: usize) -> usize {
        width([self.few.level(), self.many.level()], cost, limit)
    }

    /// Calls that cost less get one thread, and are of no interest to a trial.
    #[inline(always)]
    pub fn least_planned(&self) -> Nanos {
        let is_on_trial = self.few.is_on_trial() || self.many.is_on_trial();
        if is_on_trial { 0 } else { least_shared(self.few.level()) }
    }

    /// Whether a trial wants this call timed, and given to `record`. One runs at a time.
    #[inline(always)]
    pub fn admit(&mut self, key: u64, cost: Nanos, limit: usize, now: Nanos) -> bool {
        let (few, many) = (self.few.level(), self.many.level());
        let is_on_trial = self.many.is_on_trial();
        !is_on_trial && self.few.admit(key, cost, now, &move |few| width([few, many], cost, limit))
            || (is_on_trial || limit > FEW)
                && self.many.admit(key, cost, now, &move |many| width([few, many], cost, limit))
    }

    pub fn record(&mut self, start: Nanos, end: Nanos) {
        self.few.record(start, end);
        self.many.record(start, end);
    }
}

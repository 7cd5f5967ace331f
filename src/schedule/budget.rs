//! Living within a cgroup's quota.
//!
//! A quota limits processor time, not threads. A process that pauses between inferences, or whose
//! quota has a fraction, can afford *spare* threads for a part of the time. One that overspends is
//! stopped for the rest of the period. So the first spare thread keeps the account, and when that
//! is overdrawn, the planner does without them all for a while.

use crate::sys::clock::{MILLISECOND, Nanos};

/// What may be saved up, as time at the quota's pace: a tenth of the usual period, which is then
/// also the longest stop that spending it can cause.
const MOST_SAVINGS: Nanos = 10 * MILLISECOND;
/// A whole period, or being stopped would pass for saving.
const MOST_DEBT: Nanos = 100 * MILLISECOND;
/// One part in this many is left unspent, so that a process that uses it all stays in debt.
const MARGIN: Nanos = 32;
/// Spare threads stay away for this many times the debt. Each return costs a call's worth of it.
const PENANCE: Nanos = 4;

/// In thousandths of a processor.
#[derive(Clone, Copy)]
pub struct Quota(pub usize);

impl Quota {
    pub const NONE: Self = Self(usize::MAX);

    /// The threads that it pays for all the time, and at least one.
    pub fn steady_threads(self) -> usize {
        (self.0 / 1000).max(1)
    }

    /// With the spare ones. More would spend the savings before they could be stopped.
    pub fn most_threads(self) -> usize {
        2 * self.steady_threads()
    }
}

pub struct Budget {
    quota: Quota,
    /// From zero, at the most debt.
    balance: Nanos,
    /// The clock and the process's processor time at the last look.
    last: Option<(Nanos, Nanos)>,
}

impl Budget {
    pub fn new(quota: Quota) -> Self {
        Self { quota, balance: MOST_DEBT + MOST_SAVINGS, last: None }
    }

    /// If it is overdrawn, for how much work to save. `used` is the process's processor time so far.
    pub fn time_to_save(&mut self, now: Nanos, used: Nanos) -> Option<Nanos> {
        let (then, used_then) = self.last.replace((now, used)).unwrap_or((now, used));
        let passed = now.saturating_sub(then);
        let spent =
            used.saturating_sub(used_then).saturating_mul(1000) / self.quota.0.max(1) as Nanos;
        let earned = self.balance + (passed - passed / MARGIN);
        self.balance = earned.saturating_sub(spent).min(MOST_DEBT + MOST_SAVINGS);
        // At the least, long enough that waking them again is cheap.
        (self.balance < MOST_DEBT).then(|| MOST_SAVINGS + PENANCE * (MOST_DEBT - self.balance))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In how many of 10,000 milliseconds a second thread works, if the first works in `is_busy` ones.
    fn spare_time(quota: usize, is_busy: fn(Nanos) -> bool) -> Nanos {
        let (mut budget, mut used, mut spare) = (Budget::new(Quota(quota)), 0, 0);
        for tick in (0..10_000).filter(|&tick| is_busy(tick)) {
            let helps = budget.time_to_save(tick * MILLISECOND, used * MILLISECOND).is_none();
            (used, spare) = (used + 1 + Nanos::from(helps), spare + Nanos::from(helps));
        }
        spare
    }

    #[test]
    fn a_spare_thread_gets_what_the_others_leave() {
        assert!(spare_time(1000, |_| true) <= 11);
        assert!((4400..5000).contains(&spare_time(1500, |_| true)));
        assert_eq!(spare_time(1000, |tick| tick % 10 < 4), 4000);
    }

    #[test]
    fn being_stopped_saves_nothing_but_a_pause_does() {
        assert!(spare_time(500, |tick| tick % 100 < 50) <= 11);
        assert!(spare_time(1000, |tick| !(9000..9990).contains(&tick)) >= 18);
    }
}

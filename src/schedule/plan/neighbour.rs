//! Whether the rivals for the processors may be a host's pool, which idles while we work.
//!
//! Only then do helpers visit. Two networks that visit each other both take half as long again. So
//! the rivals must be in this process, and must not be other callers of this library.

use crate::sys::census::Census;
use crate::sys::clock::{MILLISECOND, Nanos, SECOND};
use std::mem;

/// The work between two censuses: more than a scheduler tick, which is how exact they are.
const INTERVAL: Nanos = 6 * MILLISECOND;
/// Visitors would count as a host's threads, so they stay away for two intervals in this much work.
const TRUST: Nanos = SECOND;
/// A host that works for one part in this many of the caller's time can pass for a rival.
const LEAST_SHARE: Nanos = 32;
/// Another caller's censuses come at its own pace, so a doubt lasts for this many of ours.
const MEMORY: u32 = 8;

/// Its times are readings of the planner's clock of work done.
#[derive(Default)]
pub struct Neighbour {
    /// The last census, if the pool has been crowded since.
    last: Option<Census>,
    /// Whether others worked in the interval before it. In the first, our own helpers still do.
    were_others: bool,
    next_census: Nanos,
    trusted_until: Nanos,
    /// For how many more censuses the rivals are known to be no host.
    doubt: u32,
}

impl Neighbour {
    #[inline(always)]
    pub fn may_be_host(&self, now: Nanos) -> bool {
        now < self.trusted_until && self.doubt == 0
    }

    #[inline(always)]
    pub fn wants_census(&mut self, is_crowded: bool, now: Nanos) -> bool {
        if !is_crowded {
            self.last = None;
        }
        is_crowded && now >= self.next_census
    }

    /// Visitors aside, the pool has kept to `limit` threads.
    pub fn record(&mut self, census: Census, limit: usize, now: Nanos) {
        let last = self.last.replace(census).filter(|_| !census.follows_another);
        let is_doubtful =
            census.follows_another || last.is_some_and(|last| is_robbed(last, census));
        self.doubt = if is_doubtful { MEMORY } else { self.doubt.saturating_sub(1) };
        let had_visitors = self.next_census.saturating_sub(INTERVAL) < self.trusted_until;
        let are_others =
            !had_visitors && last.is_some_and(|last| shows_others(last, census, limit));
        if mem::replace(&mut self.were_others, are_others) && are_others {
            self.trusted_until = now + TRUST;
        }
        self.next_census = now + INTERVAL;
    }
}

/// Whether the process used more than the pool's `limit` threads can have.
fn shows_others(before: Census, after: Census, limit: usize) -> bool {
    let callers = after.own.time.saturating_sub(before.own.time);
    // A quarter more for each helper, whose time is known only to the last tick.
    let ours = callers + (limit as Nanos - 1) * (callers + callers / 4);
    after.process_time.saturating_sub(before.process_time) > ours + callers / LEAST_SHARE
}

/// Whether the caller never slept, and yet had little more than half of a processor. A host alone
/// would leave it a whole one.
fn is_robbed(before: Census, after: Census) -> bool {
    let callers = after.own.time.saturating_sub(before.own.time);
    after.own.sleeps == before.own.sleeps && callers < after.at.saturating_sub(before.at) / 5 * 3
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sys::thread::Usage;

    /// `used` is the process's time in per cent of the caller's.
    fn count(neighbour: &mut Neighbour, limit: usize, used: Nanos, now: Nanos) -> bool {
        let census = Census {
            at: now,
            own: Usage { time: now, sleeps: 0 },
            process_time: used * now / 100,
            follows_another: false,
        };
        assert!(neighbour.wants_census(true, now));
        neighbour.record(census, limit, now);
        neighbour.may_be_host(now)
    }

    #[test]
    fn a_host_is_whatever_the_process_uses_beyond_the_pools_threads() {
        for (limit, used, is_host) in
            [(1, 101, false), (1, 110, true), (7, 800, false), (2, 800, true)]
        {
            let mut neighbour = Neighbour::default();
            let verdicts =
                [0, 1, 2].map(|step| count(&mut neighbour, limit, used, step * INTERVAL));
            assert_eq!(verdicts, [false, false, is_host], "{used} by {limit}");
        }
    }

    #[test]
    fn the_pools_own_helpers_never_pass_for_one() {
        let mut neighbour = Neighbour::default();
        for step in 0..10 {
            assert!(!count(&mut neighbour, 1, 200, step * INTERVAL));
            neighbour.wants_census(step % 2 == 0, step * INTERVAL);
        }
        let verdicts = (10..1000).map(|step| count(&mut neighbour, 1, 200, step * INTERVAL));
        let trust = verdicts.skip(2).take_while(|&is_host| is_host);
        assert_eq!(trust.count() as Nanos, TRUST.div_ceil(INTERVAL));
    }

    #[test]
    fn a_caller_that_waits_for_its_processor_is_not_beside_a_host_alone() {
        for (sleeps_per_census, is_host) in [(0, false), (1, true)] {
            let mut neighbour = Neighbour::default();
            for step in 0..3 {
                let (now, sleeps) = (step * INTERVAL, step * sleeps_per_census);
                let own = Usage { time: now / 2, sleeps };
                neighbour.record(
                    Census { at: now, own, process_time: now, follows_another: false },
                    1,
                    now,
                );
            }
            assert_eq!(neighbour.may_be_host(3 * INTERVAL), is_host);
        }
    }
}

//! Fewer threads while other threads want the processors.
//!
//! A helper that shares its processor is soon stopped in the middle of an item, and the call then
//! waits for milliseconds. So each helper that finds a rival takes one thread off the limit, for a
//! time that grows for as long as the rivals are still there afterwards.

use crate::sys::clock::{MILLISECOND, Nanos};

/// Little is lost if the rival was only passing by.
const SHORTEST_HOLD: Nanos = 2 * MILLISECOND;
/// Trying again can stall a call for a time slice, which is a per cent or two of this.
const LONGEST_HOLD: Nanos = 256 * MILLISECOND;
const GROWTH: Nanos = 4;
/// A rival that is still there is found within this time, which covers a few time slices.
const RELAPSE: Nanos = 20 * MILLISECOND;

/// Its times are readings of the planner's clock of work done.
#[derive(Default)]
pub struct Crowding {
    rivals_seen: u32,
    /// The limit, until the hold ends.
    threads: usize,
    hold: Nanos,
    hold_end: Nanos,
}

impl Crowding {
    /// How many of `limit` threads to use. `rivals` counts all that helpers have ever found.
    #[inline]
    pub fn limit(&mut self, limit: usize, rivals: u32, now: Nanos) -> usize {
        if rivals != self.rivals_seen {
            self.give_way(limit, rivals, now);
        }
        if now < self.hold_end { limit.min(self.threads) } else { limit }
    }

    #[cold]
    fn give_way(&mut self, limit: usize, rivals: u32, now: Nanos) {
        if now >= self.hold_end {
            let grown = if now - self.hold_end < RELAPSE { self.hold * GROWTH } else { 0 };
            self.hold = grown.clamp(SHORTEST_HOLD, LONGEST_HOLD);
            (self.hold_end, self.threads) = (now + self.hold, limit);
        }
        let found = rivals.wrapping_sub(self.rivals_seen) as usize;
        (self.threads, self.rivals_seen) = (self.threads.saturating_sub(found).max(1), rivals);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rival_costs_one_thread_for_a_while() {
        let mut crowding = Crowding::default();
        assert_eq!(crowding.limit(8, 0, 0), 8);
        assert_eq!(crowding.limit(8, 2, 10), 6);
        assert_eq!(crowding.limit(8, 100, 20), 1);
        assert_eq!(crowding.limit(8, 100, 10 + SHORTEST_HOLD), 8);
    }

    #[test]
    fn a_rival_that_stays_is_met_seldom_and_one_that_left_is_forgotten() {
        let (mut crowding, mut rivals) = (Crowding::default(), 0);
        for now in (0..3000).map(|tick| tick * MILLISECOND) {
            rivals += u32::from(crowding.limit(2, rivals, now) == 2);
        }
        assert!((10..20).contains(&rivals), "{rivals}");
        let later = 5000 * MILLISECOND;
        assert_eq!(crowding.limit(2, rivals + 1, later), 1);
        assert_eq!(crowding.limit(2, rivals + 1, later + SHORTEST_HOLD), 2);
    }
}

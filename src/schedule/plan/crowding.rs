//! Fewer threads while other threads want the processors.
//!
//! A helper that spins on a processor that it shares is soon stopped in the middle of an item, and
//! the call then waits for milliseconds. So each helper that finds a rival takes one thread off the
//! limit, for a time that grows for as long as the rivals are still there afterwards.

use super::hold::Hold;
use crate::sys::clock::Nanos;

/// Its times are readings of the planner's clock of work done.
#[derive(Default)]
pub struct Crowding {
    rivals_seen: u32,
    /// The most threads that a call might have had since then. The next one may be capped.
    widest: usize,
    /// The limit, until the hold ends.
    threads: usize,
    hold: Hold,
}

impl Crowding {
    /// How many of `limit` threads to use. `rivals` counts all that helpers have ever found.
    #[inline]
    pub fn limit(&mut self, limit: usize, rivals: u32, now: Nanos) -> usize {
        self.widest = self.widest.max(limit);
        if rivals != self.rivals_seen {
            self.give_way(rivals, now);
            self.widest = limit;
        }
        if self.hold.lasts(now) { limit.min(self.threads) } else { limit }
    }

    #[cold]
    fn give_way(&mut self, rivals: u32, now: Nanos) {
        if !self.hold.lasts(now) {
            self.hold.begin(now);
            self.threads = usize::MAX;
        }
        let found = rivals.wrapping_sub(self.rivals_seen) as usize;
        (self.threads, self.rivals_seen) =
            (self.threads.min(self.widest).saturating_sub(found).max(1), rivals);
    }
}

#[cfg(test)]
mod tests {
    use super::super::hold::SHORTEST as SHORTEST_HOLD;
    use super::*;
    use crate::sys::clock::MILLISECOND;

    #[test]
    fn each_rival_costs_one_thread_for_a_while() {
        let mut crowding = Crowding::default();
        assert_eq!(crowding.limit(8, 0, 0), 8);
        assert_eq!(crowding.limit(8, 2, 10), 6);
        assert_eq!(crowding.limit(8, 100, 20), 1);
        assert_eq!(crowding.limit(8, 100, 10 + SHORTEST_HOLD), 8);
    }

    #[test]
    fn a_capped_call_does_not_narrow_the_others() {
        let mut crowding = Crowding::default();
        let limits =
            [(16, 0), (2, 1), (16, 1)].map(|(most, rivals)| crowding.limit(most, rivals, 0));
        assert_eq!(limits, [16, 2, 15]);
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

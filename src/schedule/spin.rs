//! Busy-waiting, by the clock: a spin hint takes from 3 to 60 ns, depending on the chip.

use crate::sys::clock::{self, MICROSECOND, Nanos, POLLS_PER_LOOK};
use crate::sys::sync::spin_loop;

/// Polls `ready` for about `limit`. False if the time ran out.
#[inline]
pub fn until(limit: Nanos, mut ready: impl FnMut() -> bool) -> bool {
    let mut start = None;
    loop {
        for _ in 0..POLLS_PER_LOOK {
            if ready() {
                return true;
            }
            spin_loop();
        }
        let now = clock::now();
        // Wrapping: a clock that went back ends the spin.
        if now.wrapping_sub(*start.get_or_insert(now)) >= limit {
            return false;
        }
    }
}

/// For less than a microsecond, which [`until`] would overshoot.
pub fn pause(length: Nanos) {
    let start = clock::now();
    // No look takes under 8 ns, so counting them ends it whatever the clock does.
    (0..length / 8).any(|_| clock::since(start) >= length);
}

/// A theft takes well under a microsecond. After this long, the thief has lost its processor.
const THEFT_PATIENCE: Nanos = 20 * MICROSECOND;

/// Waits for a thief to put down the items that it is moving.
#[cold]
pub fn through_theft(mut done: impl FnMut() -> bool) {
    while !until(THEFT_PATIENCE, &mut done) {
        clock::sleep(THEFT_PATIENCE);
    }
}

/// About what it costs to sleep and be woken, so it is always worth spinning this long.
const SHORTEST: Nanos = 40 * MICROSECOND;
/// Beyond this gap, waking up is a small part of the time, and spinning only burns a core.
const LONGEST_BRIDGED_GAP: Nanos = 300 * MICROSECOND;

/// How long an idle helper spins: long enough to bridge the short gaps that it has lately seen.
pub struct IdleLimit(Nanos);

impl IdleLimit {
    pub fn new() -> Self {
        Self(SHORTEST)
    }

    pub fn get(&self) -> Nanos {
        self.0
    }

    /// Learns from a gap between two jobs that the spin did not bridge.
    pub fn missed(&mut self, gap: Nanos) {
        let next =
            if gap <= LONGEST_BRIDGED_GAP { self.0.max(gap + gap / 2) } else { self.0 / 4 * 3 };
        self.0 = next.max(SHORTEST);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_grows_over_short_gaps_and_shrinks_over_long_ones() {
        let mut limit = IdleLimit::new();
        limit.missed(120 * MICROSECOND);
        assert!(limit.get() > 120 * MICROSECOND);
        (0..10).for_each(|_| limit.missed(10_000 * MICROSECOND));
        assert_eq!(limit.get(), SHORTEST);
    }
}

//! Whether the rivals for the processors may be a host's pool, which idles while we work.
//!
//! Only then do helpers visit. Two networks that visit each other both take half as long again. So
//! the rivals must be in this process, and must not be other callers of this library.

use crate::sys::census::Census;
use crate::sys::clock::{MILLISECOND, Nanos};

/// The work between two censuses: a few scheduler ticks, which is how exact they are.
const INTERVAL: Nanos = 16 * MILLISECOND;
/// Another caller's censuses come at its own pace, so it is remembered for this many of ours.
const MEMORY: u32 = 4;

#[derive(Default)]
pub struct Neighbour {
    last: Option<Census>,
    /// A reading of the planner's clock of work done.
    next_census: Nanos,
    fills_processors: bool,
    other_caller: u32,
}

impl Neighbour {
    #[inline(always)]
    pub fn may_be_host(&self) -> bool {
        self.fills_processors && self.other_caller == 0
    }

    #[inline(always)]
    pub fn wants_census(&self, now: Nanos) -> bool {
        now >= self.next_census
    }

    /// Rivals have `taken` some of the processors.
    pub fn record(&mut self, census: Census, processors: usize, taken: usize, now: Nanos) {
        self.next_census = now + INTERVAL;
        let Some(last) = self.last.replace(census) else { return };
        let used = census.processor_time.saturating_sub(last.processor_time);
        // Halfway between those being this process's, and being another's.
        let halves = (2 * processors - taken) as Nanos;
        self.fills_processors = used >= census.at.wrapping_sub(last.at).saturating_mul(halves) / 2;
        self.other_caller =
            if census.follows_another { MEMORY } else { self.other_caller.saturating_sub(1) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_many_processors_one_of_another_process_is_no_host() {
        for (used, taken, is_host) in [(7, 1, false), (8, 1, true), (4, 7, false), (6, 7, true)] {
            let mut neighbour = Neighbour::default();
            for at in [0, INTERVAL] {
                let census = Census { at, processor_time: used * at, follows_another: false };
                neighbour.record(census, 8, taken, at);
            }
            assert_eq!(neighbour.may_be_host(), is_host, "{used} used, {taken} taken");
        }
    }
}

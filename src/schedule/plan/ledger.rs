//! Whether threads that may be kept waiting pay: visitors, and those of a host's loop.
//!
//! They save a little on most calls, and now and then cost one a whole time slice. So every call
//! that has them is timed, and they are barred for a while when the sum is a loss.

use super::hold::Hold;
use crate::sys::clock::{MICROSECOND, MILLISECOND, Nanos};

/// Outlasts two stalls, but not a change for the worse.
const MOST_CREDIT: Nanos = 8 * MILLISECOND;
/// A steady loss of a few per cent reaches this soon enough to count as a relapse.
const OPENING_CREDIT: Nanos = 250 * MICROSECOND;

/// Its times are readings of the planner's clock of work done.
pub struct Ledger {
    credit: Nanos,
    bar: Hold,
}

impl Ledger {
    pub fn new() -> Self {
        Self { credit: OPENING_CREDIT, bar: Hold::default() }
    }

    #[inline(always)]
    pub fn bars(&self, now: Nanos) -> bool {
        self.bar.lasts(now)
    }

    /// A call `took` this long with them, and would have taken `without`.
    pub fn enter(&mut self, took: Nanos, without: Nanos, now: Nanos) {
        self.credit = (self.credit + without).checked_sub(took).map_or_else(
            || {
                self.bar.begin(now);
                OPENING_CREDIT
            },
            |credit| credit.min(MOST_CREDIT),
        );
    }
}

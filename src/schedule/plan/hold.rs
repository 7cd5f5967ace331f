//! Keeping away from something that went wrong: for longer each time that it soon goes wrong again.

use crate::sys::clock::{MILLISECOND, Nanos};

/// Little is lost if the cause was only passing by.
pub const SHORTEST: Nanos = 2 * MILLISECOND;
/// Trying again can stall a call for a time slice, which is a per cent or two of this.
const LONGEST: Nanos = 256 * MILLISECOND;
const GROWTH: Nanos = 4;
/// A cause that is still there shows within this time, which covers a few time slices.
const RELAPSE: Nanos = 20 * MILLISECOND;

/// Its times are readings of the planner's clock of work done.
#[derive(Default)]
pub struct Hold {
    length: Nanos,
    end: Nanos,
}

impl Hold {
    #[inline(always)]
    pub fn lasts(&self, now: Nanos) -> bool {
        now < self.end
    }

    /// Unless one lasts.
    pub fn begin(&mut self, now: Nanos) {
        let Some(since_last) = now.checked_sub(self.end) else { return };
        let grown = if since_last < RELAPSE { self.length * GROWTH } else { 0 };
        self.length = grown.clamp(SHORTEST, LONGEST);
        self.end = now + self.length;
    }
}

//! One stay of a borrowed thread: how long it waits for calls, and when it must go back.

use super::team::{Linger, Seen};
use super::{SpinLimit, spin};
use crate::sys::clock::{self, MICROSECOND, MILLISECOND, Nanos};
use std::mem;

/// How long it waits for the next call. A host's own loop that is much longer would miss it.
pub const LINGER: Nanos = 16 * MICROSECOND;
/// The same where waiting has not paid. It covers the step from one operator to the next.
pub const GLANCE: Nanos = 2 * MICROSECOND;
/// This many calls have paid for one wait in vain.
const MANY_CALLS: u64 = 8;
/// After this it goes back although calls keep coming, or the host's own tasks could starve. Coming
/// again costs under a hundredth of it.
const LONGEST: Nanos = 4 * MILLISECOND;

pub struct Errand<'a> {
    seats_memory: &'a Linger,
    start: Nanos,
    may_linger: bool,
    /// How many came while it waited. One that a glance would have missed counts as many.
    calls: u64,
}

impl<'a> Errand<'a> {
    /// Also returns what the seat's last thread saw.
    pub fn begin(seats_memory: &'a Linger) -> (Self, Seen) {
        let (seen, may_linger) = seats_memory.arrive();
        (Self { seats_memory, start: clock::now(), may_linger, calls: 0 }, seen)
    }

    pub fn may_linger(&self) -> bool {
        self.may_linger
    }

    #[inline(always)]
    pub fn is_over(&self, now: Nanos) -> bool {
        // Wrapping: a clock that went back ends it.
        now.wrapping_sub(self.start) >= LONGEST
    }

    /// Spins until `has_call` or `should_stop`, and returns the first.
    #[inline]
    pub fn await_call(
        &mut self, most: SpinLimit, has_call: impl Fn() -> bool, should_stop: impl Fn() -> bool,
    ) -> bool {
        let wait = |limit| limit != 0 && spin::until(limit, || has_call() || should_stop());
        let (first, second) = (most.cap(GLANCE), most.cap(GLANCE + LINGER) - most.cap(GLANCE));
        let is_late = !wait(first) && self.may_linger && wait(second);
        let has_call = has_call();
        self.calls += u64::from(has_call) * if is_late { MANY_CALLS } else { 1 };
        has_call
    }

    /// Before each attempt to give up the seat.
    pub fn end(&mut self, seen: Seen, has_watch_paid: bool) {
        let has_paid = self.calls >= MANY_CALLS || has_watch_paid;
        self.seats_memory.depart(seen, mem::take(&mut self.may_linger).then_some(has_paid));
    }
}

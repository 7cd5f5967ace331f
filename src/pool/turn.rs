//! The lock that makes rival callers take turns.
//!
//! A caller that comes straight back keeps the pool, which is fast. A rival that has waited a
//! millisecond joins a queue, and from then on nobody overtakes it.

use crate::schedule::{guarded, spin};
use crate::sys::clock::{self, MICROSECOND, MILLISECOND, Nanos};
use crate::sys::futex;
use crate::sys::sync::{Acquire, AtomicU32, Relaxed, Release};

/// Covers a short call. Any longer, and the rival takes a processor from that call's helpers.
const SPIN: Nanos = 2 * MICROSECOND;
/// Naps, which double from this, cost the holder no system call.
const FIRST_NAP: Nanos = 25 * MICROSECOND;
/// With the last nap, about a millisecond.
const QUEUE_AFTER: Nanos = MILLISECOND / 2;

/// Giving up the turn is a plain store, which may miss a rival that is just joining the queue. So
/// the head of the queue also looks at this interval.
const RECHECK: Nanos = MILLISECOND;

#[derive(Default)]
pub struct Turn {
    taken: AtomicU32,
    /// The queue: how many have joined it, and how many have left it.
    joined: AtomicU32,
    served: AtomicU32,
}

pub struct Held<'a>(&'a Turn);

impl Turn {
    #[inline(always)]
    pub fn try_take(&self) -> Option<Held<'_>> {
        if self.has_queue() { None } else { self.seize() }
    }

    /// Also says whether it slept. At the head of the queue it tries `bypass` too, and returns
    /// `None` if that succeeded.
    #[inline(always)]
    pub fn take(&self, bypass: impl Fn() -> bool) -> Option<(Held<'_>, bool)> {
        self.try_take().map(|held| (held, false)).or_else(move || self.wait(&{ bypass }))
    }

    #[inline(always)]
    fn seize(&self) -> Option<Held<'_>> {
        // Acquire: pairs with the last holder's release.
        self.taken.compare_exchange(0, 1, Acquire, Relaxed).ok().map(|_| Held(self))
    }

    #[inline(always)]
    fn has_queue(&self) -> bool {
        // Relaxed: a stale answer costs fairness or time for one call, never exclusion.
        self.joined.load(Relaxed) != self.served.load(Relaxed)
    }

    #[cold]
    fn wait(&self, bypass: &dyn Fn() -> bool) -> Option<(Held<'_>, bool)> {
        let (start, mut nap) = (clock::now(), FIRST_NAP);
        // Counting the naps too bounds the wait whatever the clock does.
        while nap < QUEUE_AFTER && clock::since(start) < QUEUE_AFTER {
            // Relaxed: `try_take` checks it.
            spin::until(SPIN, || self.taken.load(Relaxed) == 0);
            if let Some(held) = self.try_take() {
                return Some((held, nap != FIRST_NAP));
            }
            clock::sleep(nap);
            nap *= 2;
        }
        Some((self.queue(bypass)?, true))
    }

    /// Relaxed throughout: the queue only decides who may try to seize the turn.
    fn queue(&self, bypass: &dyn Fn() -> bool) -> Option<Held<'_>> {
        let ticket = self.joined.fetch_add(1, Relaxed);
        let leave = || {
            self.served.store(ticket.wrapping_add(1), Relaxed);
            futex::wake(&self.served);
        };
        loop {
            let served = self.served.load(Relaxed);
            if served != ticket {
                futex::wait(&self.served, served, None);
                continue;
            }
            let held = self.seize();
            if held.is_some() || guarded(leave, bypass) {
                leave();
                return held;
            }
            futex::wait(&self.taken, 1, Some(RECHECK));
        }
    }

    /// Forgets the holder and the queue, whose threads a fork left behind.
    pub fn reset(&self) {
        for word in [&self.taken, &self.joined, &self.served] {
            // Relaxed: whoever repairs the pool publishes it.
            word.store(0, Relaxed);
        }
    }
}

impl Drop for Held<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        // Asked first, because the next holder may destroy the pool.
        let has_queue = self.0.has_queue();
        // Release: the next holder sees this one's writes.
        self.0.taken.store(0, Release);
        if has_queue {
            futex::wake(&self.0.taken);
        }
    }
}

//! The lock that makes rival callers take turns.
//!
//! A caller that comes straight back keeps the pool, which is fast. A rival that has waited a
//! millisecond joins a queue, and from then on nobody overtakes it.

use crate::schedule::spin;
use crate::sys::clock::{self, MICROSECOND, MILLISECOND, Nanos};
use crate::sys::futex;
use crate::sys::sync::{Acquire, AtomicU32, Relaxed, Release};

/// Covers a short call. Any longer, and the rival takes a processor from that call's helpers.
const SPIN: Nanos = 2 * MICROSECOND;
/// Naps, which double from this, cost the holder no system call.
const FIRST_NAP: Nanos = 25 * MICROSECOND;
/// With the last nap, about a millisecond.
const QUEUE_AFTER: Nanos = MILLISECOND / 2;

#[derive(Default)]
pub struct Turn {
    /// The holder and the queue.
    users: AtomicU32,
    tickets: AtomicU32,
    handovers: AtomicU32,
}

pub struct Held<'a>(&'a Turn);

impl Turn {
    #[inline(always)]
    pub fn try_take(&self) -> Option<Held<'_>> {
        // Acquire: pairs with the last holder's release.
        self.users.compare_exchange(0, 1, Acquire, Relaxed).ok().map(|_| Held(self))
    }

    #[inline(always)]
    pub fn take(&self) -> Held<'_> {
        self.try_take().unwrap_or_else(|| self.wait())
    }

    #[cold]
    fn wait(&self) -> Held<'_> {
        let (start, mut nap) = (clock::now(), FIRST_NAP);
        // Counting the naps too bounds the wait whatever the clock does.
        while nap < QUEUE_AFTER && clock::since(start) < QUEUE_AFTER {
            // Relaxed: `try_take` checks it.
            spin::until(SPIN, || self.users.load(Relaxed) == 0);
            if let Some(held) = self.try_take() {
                return held;
            }
            clock::sleep(nap);
            nap *= 2;
        }
        self.queue()
    }

    fn queue(&self) -> Held<'_> {
        // Acquire: as in `try_take`, if the turn has just come free.
        if self.users.fetch_add(1, Acquire) != 0 {
            // Relaxed: it only numbers the queue.
            let ticket = self.tickets.fetch_add(1, Relaxed);
            loop {
                // Acquire: pairs with `hand_over`.
                let handovers = self.handovers.load(Acquire);
                if handovers == ticket.wrapping_add(1) {
                    break;
                }
                futex::wait(&self.handovers, handovers, None);
            }
        }
        Held(self)
    }

    #[cold]
    fn hand_over(&self) {
        // Release: the next holder sees this one's writes.
        self.handovers.fetch_add(1, Release);
        futex::wake(&self.handovers);
    }

    /// Forgets the holder and the queue, whose threads a fork left behind.
    pub fn reset(&self) {
        for word in [&self.users, &self.tickets, &self.handovers] {
            // Relaxed: whoever repairs the pool publishes it.
            word.store(0, Relaxed);
        }
    }
}

impl Drop for Held<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        // Release: the next holder sees this one's writes.
        if self.0.users.fetch_sub(1, Release) != 1 {
            self.0.hand_over();
        }
    }
}

//! The way into a non-dynamic job for guests: helpers that hold no offer.
//!
//! A job that runs inline only leaves the door ajar, with its unclaimed items in the doorway. The
//! watcher opens it by taking them all, which the caller notices at its next claim. If the caller
//! claims the last item first, the door can never open, so there is nothing to close.

use super::Share;
use crate::schedule::spin;
use crate::sys::futex;
use crate::sys::sync::{Acquire, AtomicPtr, AtomicU32, AtomicU64, Relaxed, Release};
use std::ops::Range;

/// The low bits count the guests.
const GUESTS: u64 = (1 << 13) - 1;
const OPEN: u64 = 1 << 13;
const STALLED: u64 = 1 << 14;
/// The other 49 bits number the job: at 30 ns a job, they repeat after half a year.
const NUMBER_SHIFT: u32 = 15;

#[derive(Default)]
pub struct Door {
    word: AtomicU64,
    job: AtomicPtr<()>,
    doorway: Share,
    /// Changes when the last guest leaves a closed door. The caller sleeps on it.
    departures: AtomicU32,
}

/// The door at one moment. A closed one still shows the last job.
#[derive(Clone, Copy)]
pub struct Sight {
    pub number: u64,
    pub open: bool,
    /// Whether the job has been seen to block.
    pub stalled: bool,
}

impl From<u64> for Sight {
    #[inline(always)]
    fn from(word: u64) -> Self {
        Self { number: word >> NUMBER_SHIFT, open: word & OPEN != 0, stalled: word & STALLED != 0 }
    }
}

impl Door {
    /// For the caller. The door must be closed, with no guest inside.
    #[inline(always)]
    pub fn open(&self, job: *const (), number: u64) {
        // Relaxed: the word publishes it.
        self.job.store(job.cast_mut(), Relaxed);
        // Release: a guest sees the job, and all that the caller wrote before.
        self.word.store(number << NUMBER_SHIFT | OPEN, Release);
    }

    /// For the caller of an inline job, in place of `open`. Returns the share to claim from.
    #[inline(always)]
    pub fn leave_ajar(&self, job: *const (), number: u64, items: Range<usize>) -> &Share {
        // Relaxed: filling the doorway publishes both to whoever takes from it.
        self.job.store(job.cast_mut(), Relaxed);
        self.word.store(number << NUMBER_SHIFT, Relaxed);
        self.doorway.fill(items);
        &self.doorway
    }

    /// For the caller, once the doorway that ended at `end` is empty: whether the watcher took
    /// items from it. If so, they are in seat 0's share, and the door is open.
    #[inline(always)]
    pub fn was_opened(&self, end: usize) -> bool {
        let was_taken = self.doorway.peek().end != end;
        if was_taken {
            spin::through_theft(|| self.look().open);
        }
        was_taken
    }

    /// Like `was_opened`, for a caller that skips what is still in the doorway.
    pub fn shut_early(&self, end: usize) -> bool {
        self.doorway.discard();
        self.was_opened(end)
    }

    pub fn is_ajar(&self) -> bool {
        !self.doorway.peek().is_empty()
    }

    /// For the watcher: opens a door that is ajar, having moved its items to `callers_share`.
    pub fn push(&self, callers_share: &Share) {
        if let Some(items) = self.doorway.steal_all() {
            callers_share.fill(items);
            // Release: the caller and the guests see the items, and what the caller wrote before.
            self.word.fetch_or(OPEN, Release);
        }
    }

    /// For the caller: closes the door of job `number`, unless it has a guest or has had to help.
    #[inline(always)]
    pub fn close_if_empty(&self, number: u64) -> bool {
        let closed = number << NUMBER_SHIFT;
        // Acquire: pairs with the guests that have left.
        self.word.compare_exchange(closed | OPEN, closed, Acquire, Relaxed).is_ok()
    }

    /// For the caller: lets no more guests in, and waits for those inside.
    pub fn close(&self) {
        // Acquire: as in `close_if_empty`.
        if self.word.fetch_sub(OPEN, Acquire) & GUESTS != 0 {
            self.await_guests();
        }
    }

    #[cold]
    fn await_guests(&self) {
        loop {
            // Acquire: if this shows the last departure, so does the word.
            let departures = self.departures.load(Acquire);
            // Acquire: as in `close_if_empty`.
            if self.word.load(Acquire) & GUESTS == 0 {
                return;
            }
            futex::wait(&self.departures, departures, None);
        }
    }

    #[inline(always)]
    pub fn look(&self) -> Sight {
        // Acquire: the job's reach and shares are in place.
        self.word.load(Acquire).into()
    }

    /// Runs `stay` as a guest of job `number`, which is alive meanwhile. `None` if that is over.
    pub fn visit<R>(&self, number: u64, stay: impl FnOnce(*const ()) -> R) -> Option<R> {
        let enter = |word| {
            let sight = Sight::from(word);
            (sight.open && sight.number == number).then_some(word + 1)
        };
        // Acquire: pairs with `open`.
        self.word.try_update(Acquire, Relaxed, enter).ok()?;
        // Relaxed: the word published it.
        let result = stay(self.job.load(Relaxed));
        // Release: the caller sees this guest's writes, and its reads are over.
        if self.word.fetch_sub(1, Release) & (OPEN | GUESTS) == 1 {
            // Release: pairs with `await_guests`.
            self.departures.fetch_add(1, Release);
            futex::wake(&self.departures);
        }
        Some(result)
    }

    /// For a guest.
    pub fn mark_stalled(&self) {
        // Relaxed: only a hint about how often to look.
        self.word.fetch_or(STALLED, Relaxed);
    }
}

//! Inviting one helper to a job: idle, offered, running, and idle again.
//!
//! Taking an offer and revoking it are the same compare-and-swap, so exactly one of them happens,
//! and a head never waits for a helper that has not started.

use crate::schedule::spin;
use crate::sys::clock::Nanos;
use crate::sys::futex;
use crate::sys::sync::{Acquire, AtomicPtr, AtomicU32, Relaxed, Release};

const IDLE: u32 = 0;
const OFFERED: u32 = 1;
const RUNNING: u32 = 2;
/// Running, and the head sleeps until it is done.
const AWAITED: u32 = 3;
const STATE: u32 = 3;

#[derive(Default)]
pub struct Offer {
    /// The state, under the low bits of the job's number.
    word: AtomicU32,
    /// How long the helper worked, if the job asked.
    busy: AtomicU32,
    job: AtomicPtr<()>,
    /// Where the branch that the helper is to head ends.
    branch_end: AtomicU32,
}

/// What a helper last saw. Any later offer differs from it, even one that was since revoked.
#[derive(Clone, Copy, Default)]
pub struct Seen(pub(super) u32);

impl Offer {
    /// For the head. The state must be idle.
    #[inline(always)]
    pub fn make(&self, job: *const (), number: u64, branch_end: usize) {
        // Relaxed: the word publishes both.
        self.branch_end.store(branch_end as u32, Relaxed);
        self.job.store(job.cast_mut(), Relaxed);
        // Release: the helper that takes it sees the job, and all that the caller wrote before.
        self.word.store((number as u32) << 2 | OFFERED, Release);
    }

    /// For the head: waits for the helper and returns how long that worked, or revokes the offer.
    #[inline]
    pub fn settle(&self, patience: Nanos, mut before_sleep: impl FnMut()) -> Option<Nanos> {
        loop {
            // Acquire: pairs with `finish`, so the helper's writes are visible and its reads over.
            let word = self.word.load(Acquire);
            // Relaxed: a helper that sees either change reads nothing else because of it.
            let change =
                |to| self.word.compare_exchange(word, word & !STATE | to, Relaxed, Relaxed);
            match word & STATE {
                // Relaxed: the word published it.
                IDLE => return Some(self.busy.load(Relaxed).into()),
                OFFERED if change(IDLE).is_ok() => return None,
                // Relaxed: the load above repeats it.
                RUNNING if !spin::until(patience, || self.word.load(Relaxed) != word) => {
                    before_sleep();
                    let _ = change(AWAITED);
                }
                AWAITED => futex::wait(&self.word, word, None),
                _ => {}
            }
        }
    }

    pub fn is_running(&self) -> bool {
        // Relaxed: only a hint about how long to wait.
        matches!(self.word.load(Relaxed) & STATE, RUNNING | AWAITED)
    }

    /// Whether the helper is in the job, or can still come.
    pub fn is_open(&self) -> bool {
        // Relaxed: only a hint about whom to wait for.
        self.word.load(Relaxed) & STATE != IDLE
    }

    /// For the helper: whether an offer was made since `seen`.
    #[inline(always)]
    pub fn is_news(&self, seen: Seen) -> bool {
        // Relaxed: `take` orders what matters; a helper about to sleep reads this after a fence.
        self.word.load(Relaxed) != seen.0
    }

    /// For the helper: the job, which stays alive until `finish`, and where its branch ends.
    /// `None` if the offer was revoked.
    #[inline]
    pub fn take(&self, seen: &mut Seen) -> Option<(*const (), usize)> {
        // Relaxed: the exchange checks it.
        let word = self.word.load(Relaxed);
        *seen = Seen(word & !STATE);
        if word & STATE != OFFERED {
            return None;
        }
        // Acquire: pairs with `make`.
        self.word.compare_exchange(word, seen.0 | RUNNING, Acquire, Relaxed).ok()?;
        // Relaxed: the word published it.
        Some((self.job(), self.branch_end.load(Relaxed) as usize))
    }

    /// The job last offered. Only `take` makes it safe to read.
    #[inline(always)]
    pub fn job(&self) -> *const () {
        // Relaxed: the word publishes it.
        self.job.load(Relaxed)
    }

    /// For the helper, which must hold no reference to the job any more.
    #[inline]
    pub fn finish(&self, seen: Seen, busy: Nanos) {
        // Relaxed: the word publishes it.
        self.busy.store(busy.try_into().unwrap_or(u32::MAX), Relaxed);
        // Release: pairs with `settle`.
        if self.word.swap(seen.0, Release) & STATE == AWAITED {
            futex::wake(&self.word);
        }
    }
}

//! Whether a seat has a thread, and whether that is awake.
//!
//! No wake-up is lost. A helper announces that it will rest, fences, and looks for work once more.
//! Whoever has work for it publishes that, fences, and reads this word. One of the two sees the
//! other. The fences do all the ordering, so accesses are `Relaxed`, except where a seat passes
//! from one borrowed thread to the next.

use crate::sys::clock::Nanos;
use crate::sys::futex;
use crate::sys::sync::{Acquire, AtomicU32, Relaxed, Release, SeqCst, fence};

const EMPTY: u32 = 0;
const ASLEEP: u32 = 1;
/// Asleep with a timer, which is enough for a watcher.
const DOZING: u32 = 2;
/// A thread was asked for, and has not arrived.
const SUMMONED: u32 = 3;
const AWAKE: u32 = 4;

/// What a seat's thread is wanted for.
#[derive(Clone, Copy)]
pub enum Need {
    Watch,
    Work,
}

/// How an idle helper passes the time.
#[derive(Clone, Copy)]
pub enum Rest {
    Doze(Nanos),
    Sleep,
    Leave,
}

#[derive(PartialEq, Eq)]
pub enum Roused {
    /// A thread is there or on its way.
    Attended,
    /// The seat was empty: find it a thread, or cancel the summons.
    Summoned,
}

#[derive(Default)]
pub struct Presence(AtomicU32);

impl Presence {
    #[inline(always)]
    pub fn rouse(&self, need: Need) -> Roused {
        let enough = match need {
            Need::Watch => DOZING,
            Need::Work => SUMMONED,
        };
        if self.0.load(Relaxed) >= enough { Roused::Attended } else { self.rouse_idle() }
    }

    #[cold]
    fn rouse_idle(&self) -> Roused {
        if self.change(EMPTY, SUMMONED) {
            return Roused::Summoned;
        }
        // If the helper moves on meanwhile, it looks for work again before it next rests.
        self.wake();
        Roused::Attended
    }

    pub fn is_awake(&self) -> bool {
        self.0.load(Relaxed) == AWAKE
    }

    pub fn wake(&self) {
        let wake = |state| matches!(state, ASLEEP | DOZING).then_some(AWAKE);
        if self.0.try_update(Relaxed, Relaxed, wake).is_ok() {
            futex::wake(&self.0);
        }
    }

    /// For a thread that has just started or woken. Returns whether the seat was awake already.
    pub fn arrive(&self) -> bool {
        self.0.swap(AWAKE, Relaxed) == AWAKE
    }

    pub fn answer_summons(&self) -> bool {
        self.change(SUMMONED, AWAKE)
    }

    pub fn cancel_summons(&self) -> bool {
        self.change(SUMMONED, EMPTY)
    }

    /// For the helper: rests, unless `has_work` says otherwise at the last moment. After `Leave`,
    /// returns whether it gave up the seat; otherwise, whether another thread woke it.
    pub fn rest(&self, rest: Rest, has_work: impl FnOnce() -> bool) -> bool {
        let (state, timeout) = match rest {
            Rest::Doze(length) => (DOZING, Some(length)),
            Rest::Sleep => (ASLEEP, None),
            Rest::Leave => (EMPTY, None),
        };
        // Release: the seat's next thread comes after all that this one did there.
        self.0.store(state, Release);
        // SeqCst: see the module's note.
        fence(SeqCst);
        let has_work = has_work();
        if state == EMPTY {
            return !(has_work && self.change(EMPTY, AWAKE));
        }
        if !has_work {
            futex::wait(&self.0, state, timeout);
        }
        self.arrive()
    }

    fn change(&self, from: u32, to: u32) -> bool {
        // Acquire: pairs with the store in `rest`.
        self.0.load(Relaxed) == from && self.0.compare_exchange(from, to, Acquire, Relaxed).is_ok()
    }
}

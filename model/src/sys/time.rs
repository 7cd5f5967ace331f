//! Clocks and sleeps. Each thread has a clock of its own, which moves only when it waits, and then
//! past every limit: a spin polls twice, and a vigil ends after one doze.

pub mod clock {
    use crate::world;
    use std::cell::Cell;

    pub type Nanos = u64;

    pub const MICROSECOND: Nanos = 1_000;
    pub const MILLISECOND: Nanos = 1_000_000;
    pub const SECOND: Nanos = 1_000_000_000;
    pub const POLLS_PER_LOOK: u32 = 1;
    pub const LONGEST_STEP: Nanos = SECOND;

    loom::thread_local!(static NOW: Cell<Nanos> = Cell::new(SECOND));

    pub fn now() -> Nanos {
        NOW.with(Cell::get)
    }

    pub fn since(start: Nanos) -> Nanos {
        now().saturating_sub(start)
    }

    pub fn advance(length: Nanos) {
        NOW.with(|now| now.set(now.get() + length));
    }

    pub fn sleep(_length: Nanos) {
        world::sleep(0, true);
        advance(SECOND);
    }
}

pub mod futex {
    use super::clock::{self, Nanos, SECOND};
    use crate::sys::sync::{AtomicU32, Relaxed};
    use crate::world;
    use std::ptr;

    pub fn wait(word: &AtomicU32, expected: u32, timeout: Option<Nanos>) {
        if word.newest(Relaxed) == expected {
            world::sleep(ptr::from_ref(word).addr(), timeout.is_some());
            clock::advance(SECOND);
        }
    }

    pub fn wake(word: &AtomicU32) {
        // So that loom tries this both before and after a wait.
        word.newest(Relaxed);
        world::wake(ptr::from_ref(word).addr());
    }
}

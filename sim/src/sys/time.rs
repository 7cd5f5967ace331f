//! The virtual clock, and sleeps on it.

pub mod clock {
    use crate::machine::NS;
    use crate::world;

    pub type Nanos = u64;

    pub const MICROSECOND: Nanos = 1_000;
    pub const MILLISECOND: Nanos = 1_000 * MICROSECOND;
    pub const SECOND: Nanos = 1_000 * MILLISECOND;
    /// One simulated spin stands for many polls.
    pub const POLLS_PER_LOOK: u32 = 2;
    pub const LONGEST_STEP: Nanos = 2 * MILLISECOND;

    pub fn now() -> Nanos {
        world::spend(|costs| costs.clock);
        world::now() / NS
    }

    pub fn since(start: Nanos) -> Nanos {
        now() - start
    }

    pub fn sleep(length: Nanos) {
        world::block(usize::MAX, Some(length * NS));
    }
}

pub mod futex {
    use super::clock::Nanos;
    use crate::machine::NS;
    use crate::sys::sync::AtomicU32;
    use crate::world;
    use std::ptr;

    pub fn wait(word: &AtomicU32, expected: u32, timeout: Option<Nanos>) {
        world::spend(|costs| costs.system_call);
        if word.peek() == expected {
            world::block(ptr::from_ref(word).addr(), timeout.map(|length| length * NS));
        }
    }

    pub fn wake(word: &AtomicU32) {
        world::wake(ptr::from_ref(word).addr());
    }
}

//! The seam, with the names of the real one.

pub mod loan;
pub mod sync;
pub mod thread;
mod time;

// These share nothing between threads.
#[path = "../../../src/sys/float/mod.rs"]
pub mod float;
#[path = "../../../src/sys/memory.rs"]
pub mod memory;
#[path = "../../../src/sys/usage.rs"]
mod usage;
// Threads have no masks here either.
#[path = "../../../model/src/sys/heritage.rs"]
pub mod heritage;
#[path = "../../../model/src/sys/pinning.rs"]
pub mod pinning;

pub use time::{clock, futex};

pub mod cache {
    pub use crate::caches::LINE;
    use crate::world::{self, Access};

    pub fn prefetch(address: *const u8) {
        world::access(address.addr(), Access::Prefetch, || {});
    }
}

pub mod census {
    use super::clock;
    use super::thread::Usage;
    pub use super::usage::Census;
    use crate::machine::NS;
    use crate::world;

    pub fn process_time() -> clock::Nanos {
        world::total_usage().0 / NS
    }

    impl Census {
        pub fn take() -> Self {
            let (own, process_time) = (Usage::of_this_thread(), process_time());
            Self { at: clock::now(), own, process_time, follows_another: false }
        }
    }
}

pub mod fork {
    use super::memory::OutOfMemory;
    use std::cell::Cell;

    pub fn generation() -> u32 {
        0
    }

    pub fn thread_mark<'a>() -> &'a Cell<*const ()> {
        // SAFETY: it lasts as long as the simulation.
        unsafe { &*crate::world::mark() }
    }

    pub fn watch() -> Result<(), OutOfMemory> {
        Ok(())
    }
}

pub mod processors {
    use super::memory::OutOfMemory;
    use crate::world;
    pub use crate::world::{core as current, move_elsewhere};
    pub use quota as recent_quota;

    pub const FAN_OUT_LOG: u32 = 3;

    pub fn quota() -> Result<usize, OutOfMemory> {
        Ok(world::machine(|machine| machine.quota))
    }

    pub fn allowed(_: Option<&()>) -> usize {
        online()
    }

    pub fn online() -> usize {
        world::machine(|machine| machine.speeds.len())
    }

    pub fn imposed_width() -> Option<usize> {
        world::machine(|machine| machine.imposed_width)
    }
}

pub mod topology {
    pub use crate::machine::FULL_SPEED;
    use crate::world;

    pub fn is_unequal(_: Option<&()>) -> Result<bool, super::memory::OutOfMemory> {
        Ok(world::machine(|machine| {
            machine.shows_speeds && machine.speeds.iter().any(|&speed| speed != machine.speeds[0])
        }))
    }

    pub fn speed_here() -> u32 {
        // A system call on Android.
        world::spend(|costs| costs.system_call);
        let core = world::core();
        world::machine(|machine| machine.speeds[core])
    }
}

//! What the whole process does with the processors.

use super::clock::{self, Nanos};
use super::fork::thread_mark;
use super::sync::{AtomicUsize, Relaxed};
use super::thread::Usage;
use std::ptr;

#[derive(Clone, Copy)]
pub struct Census {
    pub at: Nanos,
    /// What this thread has used so far.
    pub own: Usage,
    /// The same time for all threads. Other running ones count only to the last scheduler tick.
    pub process_time: Nanos,
    /// Whether the census before, for any pool, was taken by another thread.
    pub follows_another: bool,
}

impl Census {
    pub fn take() -> Self {
        static LAST_TAKER: AtomicUsize = AtomicUsize::new(0);
        let taker = ptr::from_ref(thread_mark()).addr();
        Self {
            at: clock::now(),
            own: Usage::of_this_thread(),
            process_time: clock::read(libc::CLOCK_PROCESS_CPUTIME_ID),
            // Relaxed: the word stands alone.
            follows_another: ![0, taker].contains(&LAST_TAKER.swap(taker, Relaxed)),
        }
    }
}

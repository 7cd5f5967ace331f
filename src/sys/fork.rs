//! What a fork changes for us: the process's generation, and a mark on the forking thread.

use super::memory::OutOfMemory;
use super::sync::{Acquire, AtomicBool, AtomicU32, Relaxed, Release};
use super::{heritage, pinning};
use std::cell::Cell;
use std::ptr;

static FORKS: AtomicU32 = AtomicU32::new(0);

thread_local! {
    // No destructor, so that it works during exit.
    static MARK: Cell<*const ()> = const { Cell::new(ptr::null()) };
}

/// A number that differs between a process and its forked child, once [`watch`] has run.
#[inline]
pub fn generation() -> u32 {
    // Relaxed: it changes only while the child has a single thread.
    FORKS.load(Relaxed)
}

/// A pointer for each thread, which is null in a new thread and in a forked child.
#[inline(always)]
pub fn thread_mark<'a>() -> &'a Cell<*const ()> {
    // SAFETY: it lasts as long as the thread, and a reference to a `Cell` cannot leave that.
    unsafe { &*MARK.with(ptr::from_ref) }
}

pub fn watch() -> Result<(), OutOfMemory> {
    extern "C" fn in_child() {
        // Relaxed: the child has no other thread yet.
        FORKS.fetch_add(1, Relaxed);
        MARK.set(ptr::null());
        heritage::unblock_signals();
        pinning::unpin();
    }

    // Not a `Once`, which a fork can leave locked. Registering twice does no harm.
    static REGISTERED: AtomicBool = AtomicBool::new(false);
    // Acquire and Release: whoever skips the registration comes after it.
    if !REGISTERED.load(Acquire) {
        // SAFETY: the handler takes no lock, and this code is never unloaded.
        if unsafe { libc::pthread_atfork(None, None, Some(in_child)) } != 0 {
            return Err(OutOfMemory);
        }
        REGISTERED.store(true, Release);
    }
    Ok(())
}

//! Matters of the whole process: forks, unloading and `errno`.

use super::memory::OutOfMemory;
use super::sync::{Acquire, AtomicBool, AtomicU32, Relaxed, Release};
use std::mem::MaybeUninit;

static FORKS: AtomicU32 = AtomicU32::new(0);

/// A number that differs between a process and its forked child, once [`count_forks`] has run.
#[inline]
pub fn generation() -> u32 {
    // Relaxed: it changes only while the child has a single thread.
    FORKS.load(Relaxed)
}

pub fn count_forks() -> Result<(), OutOfMemory> {
    extern "C" fn in_child() {
        // Relaxed: the child has no other thread yet.
        FORKS.fetch_add(1, Relaxed);
    }

    // Not a `Once`, which a fork can leave locked. Registering twice does no harm.
    static REGISTERED: AtomicBool = AtomicBool::new(false);
    // Acquire and Release: whoever skips the registration comes after it.
    if !REGISTERED.load(Acquire) {
        // SAFETY: the handler is async-signal-safe, and libc drops it if we are unloaded.
        if unsafe { libc::pthread_atfork(None, None, Some(in_child)) } != 0 {
            return Err(OutOfMemory);
        }
        REGISTERED.store(true, Release);
    }
    Ok(())
}

/// Keeps the module that holds this code loaded, so that `dlclose` cannot unmap it under a helper.
pub fn stay_loaded() {
    static PINNED: AtomicBool = AtomicBool::new(false);
    // Relaxed: the flag only saves repeating the work.
    if PINNED.swap(true, Relaxed) {
        return;
    }
    let mut module = MaybeUninit::uninit();
    // SAFETY: `dladdr` fills `module` when it succeeds, with a name that lives as long as we do.
    // `RTLD_NOLOAD` runs no code; in the main program, which needs no pin, it finds nothing.
    unsafe {
        if libc::dladdr(stay_loaded as *const _, module.as_mut_ptr()) != 0 {
            let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE;
            if libc::dlopen(module.assume_init().dli_fname, flags).is_null() {
                // Takes the message, which the program's next `dlerror` would report.
                libc::dlerror();
            }
        }
    }
}

pub fn set_errno(code: libc::c_int) {
    #[cfg(target_os = "android")]
    use libc::__errno as location;
    #[cfg(target_os = "linux")]
    use libc::__errno_location as location;
    // SAFETY: libc gives the address of this thread's `errno`.
    unsafe { *location() = code };
}

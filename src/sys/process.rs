//! Matters of the whole process: unloading and `errno`.

use super::sync::{AtomicBool, Relaxed};
use std::mem::MaybeUninit;

/// Keeps the module that holds this code loaded, so that `dlclose` cannot unmap it under a helper.
pub fn stay_loaded() {
    static PINNED: AtomicBool = AtomicBool::new(false);
    // Relaxed: the flag only saves repeating the work.
    if PINNED.load(Relaxed) {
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
    // Relaxed: as above.
    PINNED.store(true, Relaxed);
}

pub fn set_errno(code: libc::c_int) {
    #[cfg(target_os = "android")]
    use libc::__errno as location;
    #[cfg(target_os = "linux")]
    use libc::__errno_location as location;
    // SAFETY: libc gives the address of this thread's `errno`.
    unsafe { *location() = code };
}

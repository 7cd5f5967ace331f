//! Matters of the whole process: loading, unloading and `errno`.

use super::fork;
use std::io;
use std::mem::MaybeUninit;

/// Runs before any constructor of the module that holds this code.
#[used]
#[unsafe(link_section = ".init_array.00100")]
static ON_LOADING: extern "C" fn() = on_loading;

extern "C" fn on_loading() {
    // A program starts with an `errno` of zero.
    let errno = io::Error::last_os_error().raw_os_error().unwrap_or(0);
    // A child runs the fork handlers in the order of their registration, and the program's own may
    // use a pool. If this fails, creating a pool tries again, and can report it.
    let _ = fork::watch();
    // Not when a pool is created: that may be in the middle of unloading, or on a thread for which
    // a constructor waits, holding the loader's lock.
    stay_loaded();
    set_errno(errno);
}

/// Keeps the module that holds this code loaded, so that `dlclose` cannot unmap it under a helper.
fn stay_loaded() {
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

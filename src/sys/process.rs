//! Matters of the whole process: loading, exit, the environment, stderr and `errno`.

use super::clock::{self, Nanos};
use super::sync::{AtomicU64, AtomicUsize, Relaxed};
use super::thread::without_cancellation;
use super::{fork, modules, signals};
use std::ffi::CStr;
use std::os::fd::RawFd;
use std::{fmt, io};

/// Runs before any constructor of the module that holds this code.
#[used]
#[unsafe(link_section = ".init_array.00100")]
static ON_LOADING: extern "C" fn() = on_loading;

/// Relaxed throughout: both are written before any other code of ours can run.
static LOADED_AT: AtomicU64 = AtomicU64::new(0);
static THREAD_STORAGE: AtomicUsize = AtomicUsize::new(0);

extern "C" fn on_loading() {
    // A program starts with an `errno` of zero.
    keeping_errno(|| {
        // A child runs the fork handlers in the order of their registration, and the program's own
        // may use a pool. If this fails, creating a pool tries again, and can report it.
        let _ = fork::watch();
        // `dlclose` must not unmap this code under a helper. Not when a pool is created: that may
        // be in the middle of unloading, or on a thread for which a constructor waits, holding the
        // loader's lock.
        modules::pin(on_loading as *const _);
        LOADED_AT.store(clock::calendar(), Relaxed);
        // Nor this: a fork may have left the list of modules locked.
        THREAD_STORAGE.store(modules::thread_storage(), Relaxed);
    });
}

pub(super) fn keeping_errno<R>(action: impl FnOnce() -> R) -> R {
    let errno = io::Error::last_os_error().raw_os_error().unwrap_or(0);
    let result = action();
    set_errno(errno);
    result
}

/// At least the bytes of thread-local storage that a new thread starts with.
pub(super) fn thread_storage() -> usize {
    THREAD_STORAGE.load(Relaxed)
}

pub(super) fn loaded_at() -> Nanos {
    LOADED_AT.load(Relaxed)
}

/// Has `exit` call a function, after the exit handlers and the module's other destructors.
macro_rules! at_exit {
    ($function:path) => {
        #[used]
        #[unsafe(link_section = ".fini_array.00100")]
        static AT_EXIT: extern "C" fn() = {
            extern "C" fn run() {
                $function();
            }
            run
        };
    };
}
pub(crate) use at_exit;

/// Lends `read` an environment variable. It is empty if unset, and in a setuid process.
pub fn with_variable<R>(name: &CStr, read: impl FnOnce(&[u8]) -> R) -> R {
    // SAFETY: `getenv` gives NULL or a C string, which lasts while nobody changes the environment.
    unsafe {
        let value = libc::getenv(name.as_ptr());
        let is_usable = !value.is_null() && libc::getauxval(libc::AT_SECURE) == 0;
        read(if is_usable { CStr::from_ptr(value).to_bytes() } else { &[] })
    }
}

/// For the programs that this one starts. Does nothing if the variable is unset by now.
pub(super) fn replace_variable(name: &CStr, value: &[u8]) {
    // SAFETY: both are C strings. Only a new variable would move the table under another thread's
    // `getenv`, and the old value is not freed.
    unsafe {
        if !libc::getenv(name.as_ptr()).is_null() {
            libc::setenv(name.as_ptr(), [value, b"\0"].concat().as_ptr().cast(), 1);
        }
    }
}

/// Writes a line to stderr, without the lock that a fork could leave held.
pub fn warn(message: fmt::Arguments) {
    // Nothing more can be done if stderr is closed.
    _ = write_all(libc::STDERR_FILENO, format!("{message}\n").as_bytes());
}

/// A pipe without a reader, or a limit on a file's size, gives an error and raises no signal.
pub(super) fn write_all(descriptor: RawFd, mut bytes: &[u8]) -> io::Result<()> {
    let mut write = || {
        while !bytes.is_empty() {
            // SAFETY: it has that many bytes.
            match unsafe { libc::write(descriptor, bytes.as_ptr().cast(), bytes.len()) } {
                written @ 1.. => bytes = &bytes[written as usize..],
                _ => match io::Error::last_os_error() {
                    error if error.raw_os_error() == Some(libc::EINTR) => {}
                    error => return Err(error),
                },
            }
        }
        Ok(())
    };
    without_cancellation(|| signals::discarding(&[libc::SIGPIPE, libc::SIGXFSZ], &mut write))
}

/// libc's words for it. `io::Error` takes 3 kB of code to say the same.
pub fn describe(error: &io::Error) -> &'static [u8] {
    // SAFETY: for a code that libc has set, it gives a constant C string.
    unsafe { CStr::from_ptr(libc::strerror(error.raw_os_error().unwrap_or(libc::EIO))) }.to_bytes()
}

pub fn set_errno(code: libc::c_int) {
    #[cfg(target_os = "android")]
    use libc::__errno as location;
    #[cfg(target_os = "linux")]
    use libc::__errno_location as location;
    // SAFETY: libc gives the address of this thread's `errno`.
    unsafe { *location() = code };
}

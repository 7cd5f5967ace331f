//! Starting, joining and observing threads. `std::thread` would give them a 2 MiB stack and
//! thread-local destructors, and abort when memory runs out.

use super::clock::{self, Nanos};
use super::memory::try_box;
pub use super::usage::Usage;
use super::{process, signals};
use std::ffi::{CStr, c_void};
use std::mem::{self, MaybeUninit};
use std::ptr;

/// A running thread, joined when dropped.
pub struct Thread {
    id: libc::pthread_t,
    /// Freed after the join. A thread that frees memory has glibc reserve 64 MiB for it, for good.
    main: *mut dyn Fn(),
}

// SAFETY: any thread may join a `pthread_t`, and `spawn` requires that `main` is `Send`.
unsafe impl Send for Thread {}

impl Thread {
    /// Starts a thread that takes no process-directed signal. `None` if the system refuses. A
    /// `stack_size` of zero is the platform's default.
    pub fn spawn<F: Fn() + Send + 'static>(stack_size: usize, main: F) -> Option<Self> {
        extern "C" fn start<F: Fn()>(main: *mut c_void) -> *mut c_void {
            // SAFETY: only this thread uses it until it is joined.
            unsafe { (*main.cast::<F>())() };
            ptr::null_mut()
        }

        let main = Box::into_raw(try_box(main).ok()?);
        // SAFETY: `main` points to the `F` that `start::<F>` expects.
        let Some(id) = (unsafe { create(stack_size, start::<F>, main.cast()) }) else {
            // SAFETY: no thread started, so the box is still ours.
            drop(unsafe { Box::from_raw(main) });
            return None;
        };
        Some(Self { id, main })
    }
}

/// What to ask the system for, to have `size` bytes of stack: glibc takes thread-local storage out
/// of it, and refuses a thread if that does not fit. Zero stays zero.
pub fn stack_with_room_for(size: usize) -> usize {
    // The least stack is for libc's own block, and our frames.
    if size == 0 { 0 } else { size + process::thread_storage() + libc::PTHREAD_STACK_MIN }
}

/// # Safety
/// A new thread may call `start` with `argument`.
#[inline(never)]
unsafe fn create(
    stack_size: usize, start: extern "C" fn(*mut c_void) -> *mut c_void, argument: *mut c_void,
) -> Option<libc::pthread_t> {
    /// Every page size divides it.
    const GRANULE: usize = 64 << 10;
    let (mut id, mut room) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    let attributes = room.as_mut_ptr();
    // SAFETY: the attributes are initialised first and destroyed last, and a thread that has
    // started has an identifier.
    unsafe {
        libc::pthread_attr_init(attributes);
        let size = stack_size.next_multiple_of(GRANULE);
        libc::pthread_attr_setstacksize(attributes, size);
        let chosen = if stack_size == 0 { ptr::null() } else { attributes.cast_const() };
        let status = signals::with_foreign_blocked(|| {
            libc::pthread_create(id.as_mut_ptr(), chosen, start, argument)
        });
        libc::pthread_attr_destroy(attributes);
        (status == 0).then(|| id.assume_init())
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        // SAFETY: only this value joins the thread, which is then done with the box.
        unsafe {
            // A hook has dropped its own pool, and still runs from the box.
            if libc::pthread_equal(self.id, libc::pthread_self()) != 0 {
                libc::pthread_detach(self.id);
                return;
            }
            without_cancellation(|| libc::pthread_join(self.id, ptr::null_mut()));
            drop(Box::from_raw(self.main));
        }
    }
}

/// Names a thread to other threads.
#[derive(Clone, Copy)]
pub struct ThreadId(libc::pthread_t);

impl ThreadId {
    #[inline(always)]
    pub fn current() -> Self {
        // SAFETY: `pthread_self` has no preconditions.
        Self(unsafe { libc::pthread_self() })
    }

    /// The time that the thread has spent on a processor.
    ///
    /// # Safety
    /// The thread is still alive.
    pub unsafe fn processor_time(self) -> Nanos {
        let mut its_clock = libc::CLOCK_MONOTONIC;
        // SAFETY: promised by our caller.
        unsafe { libc::pthread_getcpuclockid(self.0, &mut its_clock) };
        clock::read(its_clock)
    }
}

impl Usage {
    pub fn of_this_thread() -> Self {
        // SAFETY: `rusage` is plain integers, and the kernel writes no more than its size.
        let sleeps = unsafe {
            let mut usage: libc::rusage = mem::zeroed();
            libc::getrusage(libc::RUSAGE_THREAD, &mut usage);
            usage.ru_nvcsw
        };
        // `getrusage` has times too, but only to the last scheduler tick.
        Self { time: clock::read(libc::CLOCK_THREAD_CPUTIME_ID), sleeps: sleeps as u64 }
    }
}

/// Names the calling thread, in at most 15 bytes.
pub fn set_name(name: &CStr) {
    // SAFETY: the name is a C string, and the calling thread is alive.
    unsafe { libc::pthread_setname_np(libc::pthread_self(), name.as_ptr()) };
}

/// What the system's tools know this thread by: its number, and its name with zeros after it.
pub fn label() -> (u32, [u8; 16]) {
    let mut name = [0; 16];
    // SAFETY: the kernel writes at most 16 bytes.
    unsafe {
        libc::prctl(libc::PR_GET_NAME, name.as_mut_ptr());
        (libc::syscall(libc::SYS_gettid) as u32, name)
    }
}

/// For libc's cancellation points, from which a pending `pthread_cancel` would unwind through us.
#[cfg(target_os = "linux")]
pub(super) fn without_cancellation<R>(action: impl FnOnce() -> R) -> R {
    // The libc crate has neither.
    const DISABLE: libc::c_int = 1;
    unsafe extern "C" {
        safe fn pthread_setcancelstate(state: libc::c_int, before: &mut libc::c_int)
        -> libc::c_int;
    }

    let mut before = 0;
    pthread_setcancelstate(DISABLE, &mut before);
    let result = action();
    pthread_setcancelstate(before, &mut 0);
    result
}

/// Android cancels no thread.
#[cfg(target_os = "android")]
pub(super) fn without_cancellation<R>(action: impl FnOnce() -> R) -> R {
    action()
}

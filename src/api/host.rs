//! Pools that run on the threads of a Rust host.

use super::{Builder, Pool, discard};
use crate::helpers::{self, Executor, Supply};
use crate::pool::Error;
use crate::schedule::HostLoop;
use crate::sys::memory::{try_arc, try_box};
use std::ffi::{c_int, c_void};
use std::mem::ManuallyDrop;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::{fmt, ptr};

/// A runtime that lends its threads by running tasks. See [`Pool::on_host`].
///
/// ```
/// struct NewThreads;
///
/// impl pthreadpool::Host for NewThreads {
///     fn threads(&self) -> usize {
///         3
///     }
///
///     fn spawn(&self, task: pthreadpool::Task) {
///         std::thread::spawn(|| task.run());
///     }
/// }
///
/// assert_eq!(pthreadpool::Pool::on_host(NewThreads, 8)?.threads(), 4);
/// # Ok::<(), pthreadpool::Error>(())
/// ```
pub trait Host: Send + Sync + 'static {
    /// How many tasks can run at once.
    fn threads(&self) -> usize;

    /// Runs the task now or later, or drops it. Any thread that takes part in a loop may call
    /// this. If it panics, the loop goes on without that thread.
    fn spawn(&self, task: Task);
}

impl<H: Host + ?Sized> Host for Arc<H> {
    fn threads(&self) -> usize {
        H::threads(self)
    }

    fn spawn(&self, task: Task) {
        H::spawn(self, task);
    }
}

impl<H: Host + ?Sized> Host for &'static H {
    fn threads(&self) -> usize {
        H::threads(self)
    }

    fn spawn(&self, task: Task) {
        H::spawn(self, task);
    }
}

/// A pool's request for one of a [`Host`]'s threads. It may outlive the pool.
pub struct Task {
    function: unsafe extern "C" fn(*mut c_void),
    context: *mut c_void,
}

// SAFETY: an executor may run its task on any thread.
unsafe impl Send for Task {}

impl Task {
    /// Helps with the pool's loops, and returns soon after they stop coming.
    pub fn run(self) {
        let task = ManuallyDrop::new(self);
        // SAFETY: the task runs once, because it is not dropped.
        unsafe { (task.function)(task.context) };
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        // SAFETY: the task has not run.
        helpers::decline(|| unsafe { (self.function)(self.context) });
    }
}

impl fmt::Debug for Task {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Task").finish_non_exhaustive()
    }
}

/// What an executor's context points to.
struct Lender<H> {
    threads: c_int,
    host: H,
}

impl<H: Host> Lender<H> {
    unsafe extern "C-unwind" fn threads(lender: *mut c_void) -> c_int {
        // SAFETY: the pool keeps its lender.
        unsafe { &*lender.cast::<Self>() }.threads
    }

    unsafe extern "C-unwind" fn schedule(
        lender: *mut c_void, context: *mut c_void,
        function: Option<unsafe extern "C" fn(*mut c_void)>,
    ) {
        // SAFETY: as above.
        let host = &unsafe { &*lender.cast::<Self>() }.host;
        let task = Task { function: function.expect("the pool's own task"), context };
        // On a helper there would be nobody to catch it.
        panic::catch_unwind(AssertUnwindSafe(|| host.spawn(task))).unwrap_or_else(discard);
    }
}

struct Closure<F>(F);

impl<F: Fn(usize, &(dyn Fn(usize) + Sync)) + Send> HostLoop for Closure<F> {
    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        (self.0)(count, task);
    }
}

impl Pool {
    /// A pool that starts no thread, and borrows those of `host`. The count is `threads` (zero
    /// means the processors), but at most the host's threads plus one for the caller.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn on_host<H: Host>(host: H, threads: usize) -> Result<Self, Error> {
        Self::builder().threads(threads).build_on_host(host)
    }

    /// A pool that starts no thread, for a host that has only a blocking loop. `host(count, task)`
    /// calls `task` once for each index below `count`, on any threads. It is called on the thread
    /// that called the pool, and only for loops that are worth sharing. Items must not wait for
    /// each other.
    ///
    /// ```
    /// let pool = pthreadpool::Pool::on_host_loop(4, |count, task| {
    ///     std::thread::scope(|scope| {
    ///         (0..count).for_each(|index| _ = scope.spawn(move || task(index)));
    ///     });
    /// })?;
    /// let mut values = [1; 1000];
    /// pool.for_each_chunk(&mut values, 64, |_, chunk| chunk.fill(2));
    /// assert_eq!(values, [2; 1000]);
    /// # Ok::<(), pthreadpool::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn on_host_loop(
        threads: usize, host: impl Fn(usize, &(dyn Fn(usize) + Sync)) + Send + 'static,
    ) -> Result<Self, Error> {
        Self::builder().threads(threads).build_on_host_loop(host)
    }
}

impl Builder {
    /// [`Pool::on_host`] with options.
    ///
    /// # Errors
    /// As for [`build`](Self::build), and [`Error::NeedsOwnThreads`].
    pub fn build_on_host<H: Host>(&self, host: H) -> Result<Pool, Error> {
        let lender = Lender { threads: host.threads().try_into().unwrap_or(c_int::MAX), host };
        // Not a box, whose moves would invalidate the pointer.
        let lender = try_arc(lender)?;
        let context = ptr::from_ref::<Lender<H>>(&lender).cast_mut().cast();
        // SAFETY: a host is `Sync`, the pool keeps the lender, and a `Task` runs at most once.
        let executor =
            unsafe { Executor::new(Lender::<H>::threads, Lender::<H>::schedule, context) };
        self.create(Some(Supply::Executor(executor)), Some(try_box(lender)?))
    }

    /// [`Pool::on_host_loop`] with options.
    ///
    /// # Errors
    /// As for [`build_on_host`](Self::build_on_host).
    pub fn build_on_host_loop(
        &self, host: impl Fn(usize, &(dyn Fn(usize) + Sync)) + Send + 'static,
    ) -> Result<Pool, Error> {
        self.create(Some(Supply::Loop(try_box(Closure(host))?)), None)
    }
}

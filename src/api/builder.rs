//! Creating a pool with options.

use super::{Pool, discard};
use crate::helpers::{Hook, Supply};
use crate::options::Options;
use crate::pool::Error;
use crate::schedule::SpinLimit;
use crate::sys::memory::{OutOfMemory, try_box};
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::Duration;

/// How long an idle helper spins before it sleeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spin {
    /// As long as the gaps between recent loops were, from 40 to 450 µs.
    Auto,
    /// This long, in whole microseconds and at most 90 ms, unless another thread wants its
    /// processor. A host's thread goes back sooner.
    For(Duration),
}

impl Spin {
    pub(super) fn limit(self) -> SpinLimit {
        SpinLimit::new(match self {
            Self::Auto => None,
            Self::For(length) => Some(length.as_micros().try_into().unwrap_or(u64::MAX)),
        })
    }
}

/// The options of a pool. One that is set wins over the environment, but `PTHREADPOOL_THREADS` caps
/// the count. Those from [`pin`](Self::pin) on are about workers: a host has none, and they keep the
/// pool off `PTHREADPOOL_HOST`.
///
/// ```
/// let pool = pthreadpool::Pool::builder()
///     .threads(4)
///     .thread_name("vision")
///     .on_worker_start(|thread| println!("worker {thread} starts"))
///     .build()?;
/// assert_eq!(pool.threads(), 4);
/// # Ok::<(), pthreadpool::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    threads: usize,
    spin_limit: Option<Spin>,
    counters: bool,
    pin: String,
    stack_size: usize,
    thread_name: String,
    on_worker_start: Option<SharedHook>,
    on_worker_end: Option<SharedHook>,
    caller_waits: bool,
}

/// A builder is unwind safe with one too: nothing but a worker calls it, and that catches its panic.
#[derive(Clone)]
struct SharedHook(Arc<AssertUnwindSafe<Hook>>);

impl SharedHook {
    fn new(hook: impl Fn(usize) + Send + Sync + 'static) -> Option<Self> {
        Some(Self(Arc::new(AssertUnwindSafe(Box::new(hook)))))
    }

    fn for_pool(&self) -> Result<Hook, OutOfMemory> {
        let hook = self.0.clone();
        Ok(try_box(move |thread| panic::catch_unwind(|| (hook.0)(thread)).unwrap_or_else(discard))?)
    }
}

impl fmt::Debug for SharedHook {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("..")
    }
}

impl Builder {
    /// The count, with the caller unless that [waits](Self::caller_waits). Zero, the default, means
    /// one for each processor.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// How long idle helpers spin, in place of `PTHREADPOOL_SPIN_US`.
    pub fn spin_limit(self, limit: Spin) -> Self {
        Self { spin_limit: Some(limit), ..self }
    }

    /// Whether to keep [`Pool::counters`] even if no report or trace needs them.
    pub fn counters(self, counters: bool) -> Self {
        Self { counters, ..self }
    }

    /// Pins the workers, as `PTHREADPOOL_PIN` does: `"off"`, `"cores"` for one on each core, fastest
    /// first, or a list of processors such as `"4-7,9"`. The caller is never pinned.
    pub fn pin(self, pin: impl Into<String>) -> Self {
        Self { pin: pin.into(), ..self }
    }

    /// Each worker's stack has at least this many bytes, from 16 KiB to 1 GiB. Zero, the default,
    /// leaves it to the platform.
    pub fn stack_size(self, stack_size: usize) -> Self {
        Self { stack_size, ..self }
    }

    /// The workers' name, of at most 15 bytes. The default is `pthreadpool`.
    pub fn thread_name(self, name: impl Into<String>) -> Self {
        Self { thread_name: name.into(), ..self }
    }

    /// Each worker calls `hook` with its thread id when it starts, which is when a loop first needs
    /// it. If that panics, the worker goes on.
    pub fn on_worker_start(self, hook: impl Fn(usize) + Send + Sync + 'static) -> Self {
        Self { on_worker_start: SharedHook::new(hook), ..self }
    }

    /// Each worker calls `hook` with its thread id when it ends. Dropping the pool waits for that.
    pub fn on_worker_end(self, hook: impl Fn(usize) + Send + Sync + 'static) -> Self {
        Self { on_worker_end: SharedHook::new(hook), ..self }
    }

    /// Whether callers only wait, so that every item runs on a worker and every id is a worker's.
    /// That makes each loop slower, by two hand-overs between threads. Worker 0 starts with the pool.
    pub fn caller_waits(self, caller_waits: bool) -> Self {
        Self { caller_waits, ..self }
    }

    /// Creates the pool.
    ///
    /// # Errors
    /// As for [`Pool::new`], or one that names a bad option.
    pub fn build(&self) -> Result<Pool, Error> {
        self.create(None, None)
    }

    /// `keep` lasts as long as the pool.
    pub(super) fn create(
        &self, host: Option<Supply>, keep: Option<Box<dyn Send + Sync>>,
    ) -> Result<Pool, Error> {
        let hook = |hook: &Option<SharedHook>| hook.as_ref().map(SharedHook::for_pool).transpose();
        let options = Options {
            threads: self.threads,
            spin_limit: self.spin_limit.map(Spin::limit),
            counters: self.counters,
            pin: self.pin.as_bytes(),
            stack_size: self.stack_size,
            thread_name: self.thread_name.as_bytes(),
            on_worker_start: hook(&self.on_worker_start)?,
            on_worker_end: hook(&self.on_worker_end)?,
            caller_waits: self.caller_waits,
        };
        Pool::around(options.create(host)?, keep)
    }
}

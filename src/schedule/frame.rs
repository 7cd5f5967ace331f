//! Which pools' tasks this thread is inside, and under which ids.

use crate::sys::sync::thread_local;
use std::cell::Cell;
use std::ptr;

/// Tells live pools apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PoolId(pub usize);

thread_local! {
    // No destructor, so that it works during exit and does not hold up unloading.
    static INNERMOST: Cell<*const Frame> = const { Cell::new(ptr::null()) };
}

/// One link of a list that lives on the thread's stack.
pub struct Frame {
    pool: PoolId,
    thread: usize,
    outer: *const Frame,
}

impl Frame {
    /// The id under which this thread is running a task of `pool`, if it is.
    #[inline]
    pub fn held(pool: PoolId) -> Option<usize> {
        Self::find(INNERMOST.get(), pool)
    }

    /// Runs `body` as `thread` of `pool`. If this thread holds an id there already, it keeps that
    /// one, and `body` is told.
    #[inline(always)]
    pub fn enter<R>(pool: PoolId, thread: usize, body: impl FnOnce(Option<usize>) -> R) -> R {
        struct Leave<'a>(&'a Cell<*const Frame>, *const Frame);
        impl Drop for Leave<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                self.0.set(self.1);
            }
        }

        // Not inside `with`, which would keep `body` from being inlined.
        // SAFETY: the thread-local has no destructor, so it outlives this call on its thread.
        let innermost = unsafe { &*INNERMOST.with(ptr::from_ref) };
        let outer = innermost.get();
        let held = Self::find(outer, pool);
        let frame = Self { pool, thread: held.unwrap_or(thread), outer };
        innermost.set(&frame);
        let _leave = Leave(innermost, outer);
        body(held)
    }

    #[inline(always)]
    fn find(mut next: *const Self, pool: PoolId) -> Option<usize> {
        // SAFETY: `enter` unlinks a frame before it goes out of scope, also when unwinding.
        while let Some(frame) = unsafe { next.as_ref() } {
            if frame.pool == pool {
                return Some(frame.thread);
            }
            next = frame.outer;
        }
        None
    }
}

//! Which pools' tasks this thread is inside, and under which ids.
//!
//! The thread's mark points to its innermost frame. A forked child starts with none: it never
//! returns to the tasks that it was forked in, so its calls are not nested in them.

use crate::sys::fork::thread_mark;
use std::cell::Cell;
use std::ptr;

/// Tells live pools apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PoolId(pub usize);

/// One link of a list that lives on the thread's stack.
///
/// The order keeps apart the two fields that are often zero. Side by side they are cleared with an
/// SSE store, which costs 30 ns after an AVX kernel that ends without `vzeroupper`, as some do.
#[repr(C)]
pub struct Frame {
    thread: usize,
    pool: PoolId,
    outer: *const (),
}

/// Unlinks its frame when dropped. It must not be leaked.
pub struct Entered<'a> {
    frame: &'a Frame,
    innermost: &'a Cell<*const ()>,
    is_nested: bool,
}

impl Entered<'_> {
    /// Whether this thread was in a task of the pool already. If so, it has kept that task's id.
    #[inline(always)]
    pub fn is_nested(&self) -> bool {
        self.is_nested
    }

    #[inline(always)]
    pub fn thread(&self) -> usize {
        self.frame.thread
    }
}

impl Drop for Entered<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.innermost.set(self.frame.outer);
    }
}

impl Frame {
    #[inline(always)]
    pub fn new(pool: PoolId, thread: usize) -> Self {
        Self { thread, pool, outer: ptr::null() }
    }

    /// The id under which this thread is running a task of `pool`, if it is.
    #[inline]
    pub fn held(pool: PoolId) -> Option<usize> {
        Self::find(thread_mark().get(), pool)
    }

    /// Whether this thread is inside a call on any pool.
    pub fn is_inside_any() -> bool {
        !thread_mark().get().is_null()
    }

    /// If this thread is in a task of the pool already, it keeps that task's id.
    #[inline(always)]
    pub fn enter(&mut self) -> Entered<'_> {
        let innermost = thread_mark();
        self.link(innermost, Self::find(innermost.get(), self.pool))
    }

    /// Runs `action` in a new frame, under id `thread` whichever this thread holds already.
    #[inline(always)]
    pub fn within<R>(pool: PoolId, thread: usize, action: impl FnOnce() -> R) -> R {
        let mut frame = Self::new(pool, thread);
        let _entered = frame.link(thread_mark(), None);
        action()
    }

    #[inline(always)]
    fn link<'a>(&'a mut self, innermost: &'a Cell<*const ()>, held: Option<usize>) -> Entered<'a> {
        (self.thread, self.outer) = (held.unwrap_or(self.thread), innermost.get());
        let frame = &*self;
        innermost.set(ptr::from_ref(frame).cast());
        Entered { frame, innermost, is_nested: held.is_some() }
    }

    #[inline(always)]
    fn find(mut next: *const (), pool: PoolId) -> Option<usize> {
        // SAFETY: `Entered` unlinks a frame before it goes out of scope, also when unwinding.
        while let Some(frame) = unsafe { next.cast::<Self>().as_ref() } {
            if frame.pool == pool {
                return Some(frame.thread);
            }
            next = frame.outer;
        }
        None
    }
}

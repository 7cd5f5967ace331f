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
///
/// The order keeps apart the two fields that are often zero. Side by side they are cleared with an
/// SSE store, which costs 30 ns after an AVX kernel that ends without `vzeroupper`, as some do.
#[repr(C)]
pub struct Frame {
    thread: usize,
    pool: PoolId,
    outer: *const Frame,
}

/// Unlinks its frame when dropped. It must not be leaked.
pub struct Entered<'a> {
    frame: &'a Frame,
    innermost: &'a Cell<*const Frame>,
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
        Self::find(INNERMOST.get(), pool)
    }

    #[inline(always)]
    pub fn enter(&mut self) -> Entered<'_> {
        // SAFETY: the thread-local has no destructor, so it outlives any frame of its thread.
        let innermost = unsafe { &*INNERMOST.with(ptr::from_ref) };
        let held = Self::find(innermost.get(), self.pool);
        (self.thread, self.outer) = (held.unwrap_or(self.thread), innermost.get());
        let frame = &*self;
        innermost.set(frame);
        Entered { frame, innermost, is_nested: held.is_some() }
    }

    #[inline(always)]
    fn find(mut next: *const Self, pool: PoolId) -> Option<usize> {
        // SAFETY: `Entered` unlinks a frame before it goes out of scope, also when unwinding.
        while let Some(frame) = unsafe { next.as_ref() } {
            if frame.pool == pool {
                return Some(frame.thread);
            }
            next = frame.outer;
        }
        None
    }
}

//! Atomics and the other building blocks of shared state.

use super::atomic::Atomic;
pub use super::atomic::fence;
use super::clock::{self, MILLISECOND};
use crate::world;
pub use crossbeam_utils::CachePadded;
pub use loom::cell::UnsafeCell;
pub use loom::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use std::cell::{RefCell, RefMut};
use std::ops::{Deref, DerefMut};
use std::ptr;
// Loom does not see its count, so no model gains an ordering from it.
pub use triomphe::Arc;

pub type AtomicBool = Atomic<bool>;
pub type AtomicPtr<T> = Atomic<*mut T>;
pub type AtomicU32 = Atomic<u32>;
pub type AtomicU64 = Atomic<u64>;
pub type AtomicUsize = Atomic<usize>;

/// Unlike loom's, these switch to no other thread, so a spin can run out and lead to a sleep.
pub fn spin_loop() {
    clock::advance(MILLISECOND);
}

pub fn yield_now() {}

/// Loom's own is poisoned when any other of its threads unwinds.
pub struct Mutex<T> {
    locked: AtomicBool,
    value: RefCell<T>,
}

// SAFETY: loom runs all its threads on one real thread.
unsafe impl<T: Send> Sync for Mutex<T> {}

pub struct MutexGuard<'a, T>(&'a AtomicBool, RefMut<'a, T>);

impl<T> Mutex<T> {
    pub fn new(value: T) -> Self {
        Self { locked: AtomicBool::new(false), value: RefCell::new(value) }
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        while self.locked.compare_exchange(false, true, Acquire, Relaxed).is_err() {
            world::block(ptr::from_ref(&self.locked).addr(), false);
        }
        MutexGuard(&self.locked, self.value.borrow_mut())
    }
}

impl<T> Drop for MutexGuard<'_, T> {
    fn drop(&mut self) {
        self.0.swap(false, Release);
        world::wake(ptr::from_ref(self.0).addr());
    }
}

impl<T> Deref for MutexGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.1
    }
}

impl<T> DerefMut for MutexGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.1
    }
}

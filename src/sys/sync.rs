//! Atomics and the other building blocks of shared state.

pub use super::cell::UnsafeCell;
pub use crossbeam_utils::CachePadded;
pub use std::hint::spin_loop;
pub use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
pub use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicU64, AtomicUsize, fence};
pub use std::thread::yield_now;
pub use triomphe::Arc;

use std::sync::{MutexGuard, PoisonError};

/// A lock without poisoning: nothing that we do under one can be left half done.
#[derive(Default)]
pub struct Mutex<T>(std::sync::Mutex<T>);

impl<T> Mutex<T> {
    pub fn new(value: T) -> Self {
        Self(std::sync::Mutex::new(value))
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

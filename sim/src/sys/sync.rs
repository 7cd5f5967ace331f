//! Atomics that cost what moving their cache lines does. They are sequentially consistent.

use super::futex;
use crate::world::{self, Access};
pub use crate::world::{spin as spin_loop, yield_now};
pub use crossbeam_utils::CachePadded;
pub use real::UnsafeCell;
use std::cell::{Cell, RefCell, RefMut};
use std::ops::{Deref, DerefMut};
use std::ptr;
use std::sync::atomic::Ordering;
pub use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
pub use triomphe::Arc;

#[path = "../../../src/sys/cell.rs"]
mod real;

pub type AtomicBool = Atomic<bool>;
pub type AtomicPtr<T> = Atomic<*mut T>;
pub type AtomicU32 = Atomic<u32>;
pub type AtomicU64 = Atomic<u64>;
pub type AtomicUsize = Atomic<usize>;

pub fn fence(_: Ordering) {
    world::fence();
}

/// As large as the real one, so that the same words share a line.
#[derive(Default)]
pub struct Atomic<T>(Cell<T>);

// SAFETY: a simulation runs all its threads on one real thread.
unsafe impl<T> Sync for Atomic<T> {}
// SAFETY: as above.
unsafe impl<T> Send for Atomic<T> {}

impl<T> Drop for Atomic<T> {
    fn drop(&mut self) {
        world::forget(ptr::from_ref(self).addr());
    }
}

impl<T: Copy + PartialEq> Atomic<T> {
    pub fn new(value: T) -> Self {
        Self(Cell::new(value))
    }

    /// Takes no time.
    pub fn peek(&self) -> T {
        self.0.get()
    }

    fn access(&self, access: Access, change: impl FnOnce(T) -> T) -> T {
        world::access(ptr::from_ref(self).addr(), access, || self.0.replace(change(self.peek())))
    }

    pub fn load(&self, _: Ordering) -> T {
        self.access(Access::Load, |value| value)
    }

    pub fn store(&self, value: T, _: Ordering) {
        self.access(Access::Store, |_| value);
    }

    pub fn swap(&self, value: T, _: Ordering) -> T {
        self.access(Access::Swap, |_| value)
    }

    pub fn compare_exchange(&self, from: T, to: T, _: Ordering, _: Ordering) -> Result<T, T> {
        let before = self.access(Access::Swap, |value| if value == from { to } else { value });
        if before == from { Ok(before) } else { Err(before) }
    }

    pub fn try_update(
        &self, _: Ordering, _: Ordering, mut change: impl FnMut(T) -> Option<T>,
    ) -> Result<T, T> {
        let mut value = self.load(SeqCst);
        loop {
            match self.compare_exchange(value, change(value).ok_or(value)?, SeqCst, SeqCst) {
                Err(newer) => value = newer,
                success => return success,
            }
        }
    }
}

macro_rules! arithmetic {
    ($($integer:ty),+) => {$(
        impl Atomic<$integer> {
            pub fn fetch_add(&self, operand: $integer, _: Ordering) -> $integer {
                self.access(Access::Swap, |value| value.wrapping_add(operand))
            }

            pub fn fetch_sub(&self, operand: $integer, _: Ordering) -> $integer {
                self.access(Access::Swap, |value| value.wrapping_sub(operand))
            }

            pub fn fetch_or(&self, operand: $integer, _: Ordering) -> $integer {
                self.access(Access::Swap, |value| value | operand)
            }
        }
    )+};
}

arithmetic!(u32, u64, usize);

pub struct Mutex<T> {
    locked: AtomicU32,
    value: RefCell<T>,
}

// SAFETY: as for `Atomic`.
unsafe impl<T: Send> Sync for Mutex<T> {}

pub struct MutexGuard<'a, T> {
    value: Option<RefMut<'a, T>>,
    locked: &'a AtomicU32,
}

impl<T> Mutex<T> {
    pub fn new(value: T) -> Self {
        Self { locked: AtomicU32::new(0), value: RefCell::new(value) }
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        if self.locked.compare_exchange(0, 1, Acquire, Relaxed).is_err() {
            while self.locked.swap(2, Acquire) != 0 {
                futex::wait(&self.locked, 2, None);
            }
        }
        MutexGuard { value: Some(self.value.borrow_mut()), locked: &self.locked }
    }
}

impl<T> Drop for MutexGuard<'_, T> {
    fn drop(&mut self) {
        self.value = None;
        if self.locked.swap(0, Release) == 2 {
            futex::wake(self.locked);
        }
    }
}

impl<T> Deref for MutexGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.as_ref().expect("held")
    }
}

impl<T> DerefMut for MutexGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.value.as_mut().expect("held")
    }
}

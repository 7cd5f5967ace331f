//! A value that one caller at a time may use, and that a forked child does not inherit.

use super::turn::{Held, Turn};
use crate::sys::clock::{self, MICROSECOND};
use crate::sys::fork;
use crate::sys::sync::{Acquire, AtomicU32, Relaxed, Release, UnsafeCell};
use std::mem::ManuallyDrop;

/// Set beside a generation while one of its threads forgets the value.
const REPAIRING: u32 = 1 << 31;

#[repr(C)]
pub struct Guarded<T> {
    turn: Turn,
    /// The process that the value belongs to. In any other, its threads are gone and it may be
    /// half changed, so it is neither used nor dropped.
    generation: AtomicU32,
    value: UnsafeCell<ManuallyDrop<Option<T>>>,
}

// SAFETY: only the holder of the turn, or the one repairing thread, touches the value.
unsafe impl<T: Send> Sync for Guarded<T> {}

impl<T> Guarded<T> {
    pub fn new(value: Option<T>) -> Self {
        Self {
            turn: Turn::default(),
            generation: AtomicU32::new(fork::generation()),
            value: UnsafeCell::new(ManuallyDrop::new(value)),
        }
    }

    /// Waits for the turn, unless `bypass` succeeds meanwhile. `action` is told whether it slept.
    /// In a forked child, the first use finds `None`.
    #[inline(always)]
    pub fn with<R>(
        &self, bypass: impl Fn() -> bool, action: impl FnOnce(&mut Option<T>, bool) -> R,
    ) -> Option<R> {
        if self.is_inherited() {
            self.repair();
        }
        let (_turn, has_slept) = self.turn.take(bypass)?;
        // SAFETY: we hold the turn.
        Some(self.value.with_mut(|value| action(unsafe { &mut *value }, has_slept)))
    }

    /// Does nothing if the value is in use or inherited. Otherwise also returns the turn.
    #[inline(always)]
    pub fn try_with<R>(&self, action: impl FnOnce(&mut Option<T>) -> R) -> Option<(R, Held<'_>)> {
        let turn = if self.is_inherited() { None } else { self.turn.try_take() }?;
        // SAFETY: we hold the turn.
        Some((self.value.with_mut(|value| action(unsafe { &mut *value })), turn))
    }

    /// Whether every use that began in this process has ended.
    pub fn is_unused(&self) -> bool {
        self.is_inherited() || self.turn.try_take().is_some()
    }

    #[inline(always)]
    fn is_inherited(&self) -> bool {
        // Acquire: pairs with the end of `repair`.
        self.generation.load(Acquire) != fork::generation()
    }

    #[cold]
    #[inline(never)]
    fn repair(&self) {
        let ours = fork::generation();
        let begin = |seen| (seen & !REPAIRING != ours).then_some(ours | REPAIRING);
        // Relaxed: it only picks the thread, and the fork came after all earlier uses.
        if self.generation.try_update(Relaxed, Relaxed, begin).is_ok() {
            self.turn.reset();
            // SAFETY: every other thread of this process waits below until we are done.
            self.value.with_mut(|value| unsafe { value.write(ManuallyDrop::new(None)) });
            // Release: publishes the turn and the value.
            self.generation.store(ours, Release);
        }
        while self.is_inherited() {
            clock::sleep(10 * MICROSECOND);
        }
    }
}

impl<T> Drop for Guarded<T> {
    fn drop(&mut self) {
        if !self.is_inherited() {
            // SAFETY: we have the only reference, and the value is not used again.
            self.value.with_mut(|value| unsafe { ManuallyDrop::drop(&mut *value) });
        }
    }
}

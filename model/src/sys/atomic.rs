//! Loom's atomics, with three changes.
//!
//! - Stale reads are bounded, as pre-emptions are. Unbounded, they swamp a model of a whole call.
//! - Loom reorders a write only with the last access before it. A thread that reads a word before
//!   it swaps it, as the scheduler always does, thus hides other threads' reads. Here, reads are
//!   reordered with each other too.
//! - Each ordering passes through [`weakening`](crate::weakening).

use super::thread;
use crate::weakening::apply;
use crate::world;
use loom::sync::atomic::{AtomicU64, Ordering};
use std::cell::Cell;
use std::marker::PhantomData;
use std::ptr;

/// What an atomic can hold.
pub trait Word: Copy {
    fn to_bits(self) -> u64;
    fn from_bits(bits: u64) -> Self;
}

macro_rules! integer_words {
    ($($integer:ty),+) => {$(
        impl Word for $integer {
            fn to_bits(self) -> u64 {
                self as u64
            }

            fn from_bits(bits: u64) -> Self {
                bits.try_into().expect("no model makes a word wrap around")
            }
        }
    )+};
}

integer_words!(u32, u64, usize);

impl Word for bool {
    fn to_bits(self) -> u64 {
        self.into()
    }

    fn from_bits(bits: u64) -> Self {
        bits != 0
    }
}

impl<T> Word for *mut T {
    fn to_bits(self) -> u64 {
        self.expose_provenance() as u64
    }

    fn from_bits(bits: u64) -> Self {
        ptr::with_exposed_provenance_mut(bits as usize)
    }
}

pub struct Atomic<T> {
    bits: AtomicU64,
    /// Swapped before each load that may be stale, to make loom reorder two of those.
    readers: AtomicU64,
    newest: Cell<u64>,
    /// One bit for each thread that has seen the newest value.
    seen_by: Cell<u8>,
    word: PhantomData<T>,
}

// SAFETY: loom runs all its threads on one real thread.
unsafe impl<T> Sync for Atomic<T> {}
// SAFETY: as above.
unsafe impl<T> Send for Atomic<T> {}

impl<T: Word> Default for Atomic<T> {
    fn default() -> Self {
        Self::new(T::from_bits(0))
    }
}

impl<T: Word> Atomic<T> {
    pub fn new(value: T) -> Self {
        Self {
            bits: AtomicU64::new(value.to_bits()),
            readers: AtomicU64::new(0),
            newest: Cell::new(value.to_bits()),
            seen_by: Cell::new(u8::MAX),
            word: PhantomData,
        }
    }

    #[track_caller]
    pub fn load(&self, ordering: Ordering) -> T {
        let ordering = apply(ordering);
        let has_seen = self.seen_by.get() >> thread::number() & 1 != 0;
        if has_seen || world::with(|world| world.stale_reads == 0) {
            return self.newest(ordering);
        }
        self.readers.swap(0, Ordering::Relaxed);
        let bits = self.bits.load(ordering);
        if bits == self.newest.get() {
            return self.saw(bits);
        }
        world::with(|world| world.stale_reads = world.stale_reads.saturating_sub(1));
        T::from_bits(bits)
    }

    /// A load that is never stale: an exchange that fails.
    pub fn newest(&self, ordering: Ordering) -> T {
        // Not all ones, which words do hold, for "none".
        let never = u64::MAX / 3;
        self.saw(self.bits.compare_exchange(never, never, ordering, ordering).unwrap_err())
    }

    #[track_caller]
    pub fn store(&self, value: T, ordering: Ordering) {
        self.bits.store(value.to_bits(), apply(ordering));
        self.wrote(0, |_| value.to_bits());
    }

    #[track_caller]
    pub fn swap(&self, value: T, ordering: Ordering) -> T {
        self.wrote(self.bits.swap(value.to_bits(), apply(ordering)), |_| value.to_bits())
    }

    #[track_caller]
    pub fn fetch_add(&self, value: T, ordering: Ordering) -> T {
        let bits = value.to_bits();
        self.wrote(self.bits.fetch_add(bits, apply(ordering)), |old| old + bits)
    }

    #[track_caller]
    pub fn fetch_sub(&self, value: T, ordering: Ordering) -> T {
        let bits = value.to_bits();
        self.wrote(self.bits.fetch_sub(bits, apply(ordering)), |old| old - bits)
    }

    #[track_caller]
    pub fn fetch_or(&self, value: T, ordering: Ordering) -> T {
        let bits = value.to_bits();
        self.wrote(self.bits.fetch_or(bits, apply(ordering)), |old| old | bits)
    }

    #[track_caller]
    pub fn compare_exchange(
        &self, from: T, to: T, success: Ordering, failure: Ordering,
    ) -> Result<T, T> {
        self.bits
            .compare_exchange(from.to_bits(), to.to_bits(), apply(success), apply(failure))
            .map(|old| self.wrote(old, |_| to.to_bits()))
            .map_err(|bits| self.saw(bits))
    }

    #[track_caller]
    pub fn try_update(
        &self, success: Ordering, failure: Ordering, mut update: impl FnMut(T) -> Option<T>,
    ) -> Result<T, T> {
        let mut old = self.load(failure);
        while let Some(new) = update(old) {
            match self.compare_exchange(old, new, success, failure) {
                Ok(old) => return Ok(old),
                Err(newer) => old = newer,
            }
        }
        Err(old)
    }

    fn saw(&self, bits: u64) -> T {
        self.seen_by.set(self.seen_by.get() | 1 << thread::number());
        T::from_bits(bits)
    }

    fn wrote(&self, old: u64, new: impl FnOnce(u64) -> u64) -> T {
        self.newest.set(new(old));
        self.seen_by.set(0);
        self.saw(old)
    }
}

#[track_caller]
pub fn fence(ordering: Ordering) {
    loom::sync::atomic::fence(apply(ordering));
}

//! Knowing that no item is left, although threads move items from share to share.
//!
//! A scan could miss items that move behind it. So each seat counts its moves, as in a sequence
//! lock, and an empty scan holds only if no move overlapped it.

use crate::sys::sync::{Acquire, AtomicU32, AtomicUsize, Relaxed, Release};

/// Odd during a move. Only the seat's thread writes it.
#[derive(Default)]
pub struct Transit(AtomicU32);

/// A sum of seats' counts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Moves {
    sum: u32,
    pub under_way: bool,
}

impl Transit {
    /// Runs an action that takes items with `Release`, or opens the door, and then fills shares.
    #[inline(always)]
    pub fn carry<R>(&self, action: impl FnOnce() -> R) -> R {
        // Relaxed: the seat's last thread came before this one.
        let count = self.0.load(Relaxed);
        // Relaxed: the action publishes it to any scan that sees the items gone.
        self.0.store(count.wrapping_add(1), Relaxed);
        let result = action();
        // Release: a scan that starts after this sees the items in their new shares.
        self.0.store(count.wrapping_add(2), Release);
        result
    }

    pub fn add_to(&self, moves: Moves) -> Moves {
        // Acquire: pairs with the end of `carry`.
        let count = self.0.load(Acquire);
        Moves { sum: moves.sum.wrapping_add(count), under_way: moves.under_way || count % 2 == 1 }
    }
}

/// How many seats take part in the current non-dynamic job. The next seat watches it.
#[derive(Default)]
pub struct Reach(AtomicUsize);

impl Reach {
    #[inline(always)]
    pub fn get(&self) -> usize {
        // Relaxed: the door publishes its first value; a move or a fence publishes later ones.
        self.0.load(Relaxed)
    }

    #[inline(always)]
    pub fn set(&self, reach: usize) {
        // Unchanged, the line stays in every thread's cache.
        if self.get() != reach {
            // Relaxed: as in `get`.
            self.0.store(reach, Relaxed);
        }
    }
}

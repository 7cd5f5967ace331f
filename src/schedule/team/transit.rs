//! Knowing that no item is left, although thieves move items from share to share.
//!
//! A scan could miss items that move behind it. So each move is counted, as in a sequence lock,
//! and an empty scan holds only if no move overlapped it.

use crate::sys::sync::{Acquire, AtomicU64, AtomicUsize, Relaxed, Release};

/// The low bits count moves under way, the others moves that have ended.
const ENDED: u64 = 1 << 16;

#[derive(Default)]
pub struct Transit {
    moves: AtomicU64,
    reach: AtomicUsize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Moves(u64);

impl Moves {
    pub fn under_way(self) -> bool {
        !self.0.is_multiple_of(ENDED)
    }
}

impl Transit {
    /// Runs a theft whose items end up in the thief's share.
    #[inline]
    pub fn carry<R>(&self, theft: impl FnOnce() -> R) -> R {
        // Relaxed: the theft's `Release` publishes it to any scan that sees the victim's loss.
        self.moves.fetch_add(1, Relaxed);
        let result = theft();
        // Release: a scan that starts after this sees the items in their new share.
        self.moves.fetch_add(ENDED - 1, Release);
        result
    }

    #[inline(always)]
    pub fn moves(&self) -> Moves {
        // Acquire: pairs with the end of `carry`.
        Moves(self.moves.load(Acquire))
    }

    /// How many seats take part in the current non-dynamic job. The next seat watches it.
    #[inline(always)]
    pub fn reach(&self) -> usize {
        // Relaxed: the door publishes its first value; a move or a fence publishes later ones.
        self.reach.load(Relaxed)
    }

    #[inline(always)]
    pub fn set_reach(&self, reach: usize) {
        // Unchanged, the line stays in every thread's cache.
        if self.reach() != reach {
            // Relaxed: as in `reach`.
            self.reach.store(reach, Relaxed);
        }
    }
}

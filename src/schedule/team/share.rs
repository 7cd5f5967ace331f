//! A thread's unclaimed items. The owner takes from the front, thieves from the back.
//!
//! One word holds both ends, so every claim is one read-modify-write and no item is claimed twice.
//! Claims only hand out numbers: the offer or the door orders the data that items touch. The
//! `Release` and `Acquire` on a thief's side are for `Transit`.

use crate::sys::sync::{AcqRel, Acquire, AtomicU32, AtomicU64, Relaxed, Release};
use std::ops::Range;

/// Leaves the front room to step past the back.
pub const MAX_ITEMS: usize = 1 << 31;

#[derive(Default)]
pub struct Share {
    ends: AtomicU64,
    /// Where the front was when the watcher last looked.
    watched_front: AtomicU32,
}

#[inline(always)]
fn pack(items: Range<usize>) -> u64 {
    (items.end as u64) << 32 | items.start as u64
}

#[inline(always)]
fn unpack(ends: u64) -> Range<usize> {
    ends as u32 as usize..(ends >> 32) as usize
}

impl Share {
    /// The share must be empty, and no other thread may be filling it.
    #[inline(always)]
    pub fn fill(&self, items: Range<usize>) {
        // Release: see the module's note.
        self.ends.store(pack(items), Release);
    }

    /// For the owner. Successive claims are successive items.
    #[inline(always)]
    pub fn claim_one(&self) -> Option<usize> {
        // Relaxed: see the module's note. Reading first spares the last, vain claim its cost.
        if unpack(self.ends.load(Relaxed)).is_empty() {
            return None;
        }
        unpack(self.ends.fetch_add(1, Relaxed)).next()
    }

    /// For the owner: one of that many `parts` of what is left, but at least a `bite`, and all of
    /// it if less than two are.
    #[inline(always)]
    pub fn claim_front(&self, bite: usize, parts: usize) -> Option<Range<usize>> {
        let cut = |left: &Range<usize>| {
            let part = left.len().div_ceil(parts).max(bite);
            if left.len() / 2 < bite { left.end } else { left.start + part }
        };
        // Relaxed: see the module's note.
        let before = self.ends.try_update(Relaxed, Relaxed, |ends| {
            let left = unpack(ends);
            (!left.is_empty()).then(|| pack(cut(&left)..left.end))
        });
        before.ok().map(unpack).map(|left| left.start..cut(&left))
    }

    /// For a head that is about to deal them out: all its items, however busy the thieves are.
    pub fn take(&self) -> Range<usize> {
        // AcqRel: see the module's note. The fill that follows passes on what this acquires.
        unpack(self.ends.swap(0, AcqRel))
    }

    /// For the owner: claims all the items, to run none.
    pub fn discard(&self) {
        self.claim_front(usize::MAX, 1);
    }

    #[inline]
    pub fn peek(&self) -> Range<usize> {
        // Acquire: see the module's note.
        unpack(self.ends.load(Acquire))
    }

    /// Itself and how many items it has, unless it is empty.
    #[inline(always)]
    pub fn with_items(&self) -> Option<(&Self, usize)> {
        Some((self, self.peek().len())).filter(|&(_, left)| left != 0)
    }

    /// For a thief: the last `count` items, unless the share now has fewer.
    #[inline]
    pub fn steal(&self, count: usize) -> Option<Range<usize>> {
        self.steal_from(|left| (left.len() >= count).then(|| left.end - count))
    }

    pub fn steal_all(&self) -> Option<Range<usize>> {
        self.steal_from(|left| (!left.is_empty()).then_some(left.start))
    }

    #[inline(always)]
    fn steal_from(&self, cut: impl Fn(Range<usize>) -> Option<usize>) -> Option<Range<usize>> {
        // AcqRel: see the module's note.
        let before = self.ends.try_update(AcqRel, Acquire, |ends| {
            cut(unpack(ends)).map(|cut| pack(unpack(ends).start..cut))
        });
        let left = unpack(before.ok()?);
        Some(cut(left.clone())?..left.end)
    }

    /// For the watcher: whether items wait here and the owner has claimed none since the last look.
    pub fn look_for_stall(&self) -> bool {
        let left = self.peek();
        // Relaxed: a wrong answer only moves the moment at which more threads are woken.
        let before = self.watched_front.swap(left.start as u32, Relaxed);
        !left.is_empty() && before == left.start as u32
    }
}

//! A seat's items and its offer, and finding items on other seats' desks.

use super::offer::Offer;
use super::transit::{Moves, Transit};
use super::{Linger, Share, Team};
use crate::schedule::spin;
use crate::schedule::tree::FAN_OUT;
use crate::sys::cache::prefetch;
use std::ptr;

/// All but `linger` lies in one line: the one that an idle helper polls.
#[derive(Default)]
#[repr(C)]
pub struct Desk {
    pub offer: Offer,
    /// What it was dealt, and what it stole. Two, because a guest may steal before its head deals.
    pub share: Share,
    pub loot: Share,
    pub transit: Transit,
    pub linger: Linger,
}

impl Desk {
    #[inline(always)]
    pub fn shares(&self) -> [&Share; 2] {
        [&self.share, &self.loot]
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(ptr::from_ref(self).cast());
    }

    pub fn unclaimed(&self) -> usize {
        self.shares().iter().map(|share| share.peek().len()).sum()
    }

    #[inline(always)]
    fn find_items(&self) -> Option<(&Share, usize)> {
        self.share.with_items().or_else(|| self.loot.with_items())
    }
}

/// The other seats below `reach`, in a ring.
#[inline(always)]
pub fn seats_after(seat: usize, reach: usize) -> impl Iterator<Item = usize> + Clone {
    let first = if seat < reach { seat + 1 } else { reach };
    (first..reach + seat.min(reach)).map(move |seat| if seat < reach { seat } else { seat - reach })
}

impl Team {
    /// The first share of these few seats that has unclaimed items, and how many.
    #[inline(always)]
    pub(in crate::schedule) fn find_among(
        &self, seats: impl Iterator<Item = usize> + Clone,
    ) -> Option<(&Share, usize)> {
        // Their lines come together, and not one after another.
        for seat in seats.clone() {
            self.desk(seat).prefetch();
        }
        for seat in seats {
            if let found @ Some(_) = self.desk(seat).find_items() {
                return found;
            }
        }
        None
    }

    /// The same for the other seats below `reach`, which may be many.
    #[inline(never)]
    pub(in crate::schedule) fn find_anywhere(
        &self, seat: usize, reach: usize,
    ) -> Option<(&Share, usize)> {
        let others = || seats_after(seat, reach);
        (0..reach)
            .step_by(FAN_OUT)
            .find_map(|first| self.find_among(others().skip(first).take(FAN_OUT)))
    }

    /// The same with `seat` itself. `None` means that the job has no item left.
    #[inline(never)]
    pub(in crate::schedule) fn find_exactly(
        &self, seat: usize, reach: impl Fn() -> usize,
    ) -> Option<(&Share, usize)> {
        let count_moves = || {
            let reach = reach();
            let add = |moves, seat| self.desk(seat).transit.add_to(moves);
            (reach, (0..reach).fold(Moves::default(), add))
        };
        let find = |reach| self.find_anywhere(seat, reach).or_else(|| self.desk(seat).find_items());
        // Counting reads every desk, so it waits until the answer seems to be no.
        if let Some(found) = find(reach()) {
            return Some(found);
        }
        loop {
            let before @ (reach, moves) = count_moves();
            let (found, has_moved) = (find(reach), || count_moves() != before);
            if found.is_some() || !moves.under_way && !has_moved() {
                return found;
            }
            // Otherwise the answer could change back, as the reach does.
            if moves.under_way {
                spin::through_theft(has_moved);
            }
        }
    }
}

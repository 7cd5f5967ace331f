//! The tree along which a job spreads and ends, so that no thread deals with more than a few others.
//!
//! A *branch* is a run of seats. Its first seat, the *head*, cuts the rest into smaller branches,
//! whose heads are its *followers*. Cuts fall on multiples of a power of the fan-out, so seats with
//! close numbers, which tend to share a cache, share a branch.

use crate::sys::processors::FAN_OUT_LOG;
use std::ops::Range;

/// Up to this width, every helper follows the caller.
pub const FAN_OUT: usize = 1 << FAN_OUT_LOG;

/// The branches under one head, last first: those take the longest to reach. It fits a register.
#[derive(Clone, Copy)]
pub struct Branches {
    head: u16,
    end: u16,
    /// One bit for each branch that is left: whether its second seat heads it, and its first seat
    /// is a branch by itself. Beyond 512 seats, some branches have no bit.
    deputies: u32,
}

impl Branches {
    #[inline(always)]
    pub fn of(seats: Range<usize>) -> Self {
        Self { head: seats.start as u16, end: seats.end as u16, deputies: 0 }
    }

    #[inline(always)]
    pub fn none(head: usize) -> Self {
        Self::of(head..head + 1)
    }

    /// Those that `head` has in a job of this width, if no deputy stands in.
    #[inline(always)]
    pub fn usual(head: usize, width: usize) -> Self {
        let levels = (head | 1 << 24).trailing_zeros() / FAN_OUT_LOG;
        Self::of(head..width.min(head + (1 << (levels * FAN_OUT_LOG))))
    }

    /// Gives a deputy to each branch whose head may not come.
    #[inline(always)]
    pub fn around(mut self, is_absent: impl Fn(usize) -> bool) -> Self {
        if self.seats().end > FAN_OUT {
            let mut bit = 1;
            for branch in self {
                let needs_deputy = branch.len() > 1 && is_absent(branch.start);
                self.deputies |= if needs_deputy { bit } else { 0 };
                bit <<= 1 + u32::from(needs_deputy);
            }
        }
        self
    }

    #[inline(always)]
    pub fn head(self) -> usize {
        self.head.into()
    }

    #[inline(always)]
    pub fn seats(self) -> Range<usize> {
        self.head.into()..self.end.into()
    }

    #[inline(always)]
    pub fn followers(self) -> impl Iterator<Item = usize> + Clone {
        self.map(|branch| branch.start)
    }
}

impl Iterator for Branches {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        let Range { start: head, end } = self.seats();
        let last = Some(end - 1).filter(|&last| last > head)?;
        let differing = head ^ last;
        let shift =
            if differing < FAN_OUT { 0 } else { differing.ilog2() / FAN_OUT_LOG * FAN_OUT_LOG };
        let branch = (last >> shift << shift) + (self.deputies & 1) as usize..end;
        (self.end, self.deputies) = (branch.start as u16, self.deputies >> 1);
        Some(branch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MAX_THREADS;

    /// Counts the offers that each seat gets, and returns the depth.
    fn spread(branches: Branches, is_absent: fn(usize) -> bool, offers: &mut [usize]) -> usize {
        let follow = |branch: Range<usize>| {
            offers[branch.start] += 1;
            1 + spread(Branches::of(branch), is_absent, offers)
        };
        branches.around(is_absent).map(follow).max().unwrap_or(0)
    }

    #[test]
    fn every_helper_follows_one_head_whoever_is_absent() {
        let absences: [fn(usize) -> bool; 3] = [|_| false, |_| true, |seat| seat % 24 == 0];
        for width in (1..600).chain([MAX_THREADS]) {
            for is_absent in absences {
                let mut offers = vec![0; width];
                let depth = spread(Branches::of(0..width), is_absent, &mut offers);
                assert!(offers[0] == 0 && offers[1..].iter().all(|&offers| offers == 1), "{width}");
                assert!(FAN_OUT.pow(depth as u32) < FAN_OUT * width, "{depth} for {width}");
            }
        }
    }

    #[test]
    fn the_usual_branches_are_those_that_a_head_is_given() {
        for width in [2, 9, 100, 1000] {
            for branch in (0..width).flat_map(|head| Branches::usual(head, width)) {
                assert_eq!(Branches::usual(branch.start, width).seats(), branch);
            }
            assert_eq!(Branches::usual(0, width).seats(), 0..width);
        }
    }
}

//! Where a thread looks for items once it has run its own.
//!
//! If each of n threads looked at every seat, each seat's line would make n transfers in a row just
//! as the job ends. So a thread looks at a few, unless the job is not about to end.

use super::job::{Job, Role};
use super::team::{Share, Team, seats_after};
use super::tree::{Branches, FAN_OUT};
use crate::sys::clock::{self, Nanos};

/// What each thread adds to a job in which all look everywhere, with far cores.
const FULL_SEARCH: Nanos = 200;

#[derive(Clone, Copy)]
pub enum Search {
    Followers,
    /// Its followers among them. It may miss items that a running thread holds.
    Neighbours,
    /// Ends only when the job has no unclaimed item.
    Exact,
}

impl Job<'_> {
    /// A share that has unclaimed items, and how many.
    #[inline(always)]
    pub fn find_items<'t>(&self, team: &'t Team, role: Role) -> Option<(&'t Share, usize)> {
        let seat = role.branches.head();
        match role.search {
            Search::Followers => team.find_among(role.branches.followers()),
            Search::Neighbours if self.width() <= FAN_OUT => {
                team.find_among(seats_after(seat, self.width()))
            }
            Search::Neighbours => self.find_nearby(team, role.branches),
            Search::Exact => team.find_exactly(seat, || self.reach(team)),
        }
    }

    #[inline(never)]
    fn find_nearby<'t>(&self, team: &'t Team, branches: Branches) -> Option<(&'t Share, usize)> {
        let (seat, width) = (branches.head(), self.width());
        let neighbours = (0..=(width - 1).ilog2()).map(|step| (seat + (1 << step)) % width);
        team.find_among(branches.followers().chain(neighbours))
            .or_else(|| if self.is_ending() { None } else { team.find_anywhere(seat, width) })
    }

    /// Whether it has run for about as long as it should. If not, its items are uneven, or threads
    /// are missing.
    fn is_ending(&self) -> bool {
        let (width, elapsed) =
            (self.width() as Nanos, (clock::now() as u32).wrapping_sub(self.start));
        let expected = Nanos::from(self.cost) / width;
        self.cost != 0 && expected.abs_diff(elapsed.into()) < expected / 8 + width * FULL_SEARCH
    }

    /// How many seats take part: those invited, and any that a watcher has called in.
    #[inline(always)]
    pub fn reach(&self, team: &Team) -> usize {
        if self.dynamic { self.width() } else { team.reach.get() }
    }
}

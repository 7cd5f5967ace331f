//! A call that helpers can take part in, and what every thread does in it: run its own share,
//! then steal.

use super::search::Search;
use super::team::{Share, Team};
use super::tree::Branches;
use super::{Source, Work, spin};
use crate::observe::{Loop, Part};
use crate::sys::clock::{self, Nanos};
use crate::sys::float::{Adopted, Mode};
use crate::sys::thread::ThreadId;
use std::hint::cold_path;
use std::ops::Range;

/// An item that is quicker than a line's way to a near core and back.
const TINY_ITEM: Nanos = 32;
/// So little work that a theft takes about as long.
const CRUMBS: Nanos = 400;

/// Lives on a board if it is shared, else on the caller's stack. Helpers read it only while they
/// run an offer or are guests. Narrow fields keep it and a small loop within two cache lines.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub work: &'a dyn Work,
    pub source: &'a dyn Source,
    pub number: u64,
    pub items: usize,
    /// Every id is below this.
    pub threads: u16,
    /// How many threads are invited, with the caller. Each starts with a share.
    pub width: u16,
    /// The fewest items worth a claim of their own.
    pub bite: u32,
    /// A claim takes one of this many parts of a share.
    pub parts: u8,
    /// How the items are numbered: see `Grid::walk_merged`.
    pub bands: u16,
    /// Nanoseconds on one thread. Zero if unknown.
    pub cost: u32,
    /// The low bits of the clock at its start, if it is wide.
    pub start: u32,
    /// How many microseconds a head spins for a follower before it sleeps.
    pub patience: u16,
    /// If not, an invited thread steals only from its followers, and comes back only as a guest.
    pub is_long: bool,
    pub dynamic: bool,
    /// Whether each thread reports how long it worked.
    pub timed: bool,
    /// Whether a thread on a slow core may leave items to faster ones.
    pub may_defer: bool,
    /// The loop for which each thread's part is counted.
    pub observed: Option<Loop>,
    pub float: Mode,
    pub caller: ThreadId,
}

/// One thread's place in a job.
#[derive(Clone, Copy)]
pub struct Role {
    /// Its seat is their head.
    pub branches: Branches,
    pub search: Search,
}

impl Role {
    /// For a thread that must leave no item behind.
    pub fn exact(seat: usize) -> Self {
        Self { branches: Branches::none(seat), search: Search::Exact }
    }
}

impl Job<'_> {
    #[inline(always)]
    pub fn threads(&self) -> usize {
        self.threads.into()
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width.into()
    }

    /// For a thread that has an offer, or is the caller.
    #[inline(always)]
    pub fn invited(&self, branches: Branches) -> Role {
        Role { branches, search: if self.is_long { Search::Neighbours } else { Search::Followers } }
    }

    /// Runs `work` on a thread that has neither the id nor the caller's mode yet.
    #[inline(always)]
    pub fn as_helper<R>(&self, team: &Team, seat: usize, work: impl FnOnce() -> R) -> R {
        let _mode = Adopted::new(self.float);
        team.as_seat(seat, work)
    }

    /// Runs its share, and every other item that it finds. If the job is timed, returns how long
    /// that would have taken on the fastest core.
    #[inline(never)]
    pub fn drain(&self, team: &Team, role: Role) -> Nanos {
        if !team.speeds.are_equal() {
            cold_path();
            return self.drain_among_unequal(team, role);
        }
        let seat = role.branches.head();
        self.conclude(
            team,
            seat,
            self.drain_with(team, role, |own| self.run_share(team, seat, own)),
        )
    }

    /// `run_share` returns whether it ran any item. Unless the job is timed or observed, the part
    /// takes no time.
    #[inline(always)]
    pub fn drain_with(
        &self, team: &Team, role: Role, mut run_share: impl FnMut(&Share) -> bool,
    ) -> Part {
        let (seat, reads_clock) = (role.branches.head(), self.timed || self.observed.is_some());
        let (desk, now) = (team.desk(seat), || if reads_clock { clock::now() } else { 0 });
        let (mut part, mut own, mut last_victim) = (Part::default(), &desk.share, None);
        part.time.start = now();
        loop {
            part.has_run_items |= run_share(own);
            // The last search finds nothing, and is no part of the work.
            part.time.end = now();
            // Each look at a share slows its owner's next claim.
            let mut found = last_victim.and_then(Share::with_items);
            if found.is_none() {
                found = self.find_items(team, role);
            }
            let Some((victim, left)) = found else { return part };
            part.steals += u32::from(self.steal(team, seat, victim, left));
            (own, last_victim) = (&desk.loot, Some(victim));
        }
    }

    /// Counts a thread's part if the job is observed, and returns how long it worked.
    #[inline(always)]
    pub fn conclude(&self, team: &Team, seat: usize, part: Part) -> Nanos {
        let worked = part.worked();
        if let Some(observed) = self.observed {
            cold_path();
            team.account.as_ref().inspect(|all| all.note_part(observed, seat, self.number, part));
        }
        worked
    }

    /// Whether it ran any item.
    #[inline(always)]
    pub fn run_share(&self, team: &Team, seat: usize, own: &Share) -> bool {
        let mut has_run_items = false;
        if self.dynamic {
            while let Some(items) = own.claim_front(self.bite as usize, self.parts.into()) {
                self.run_span(team, seat, items);
                has_run_items = true;
            }
        } else if let Some(first) = own.claim_one() {
            self.work.run_share(seat, first, own);
            has_run_items = true;
        }
        has_run_items
    }

    #[inline(always)]
    pub fn run_span(&self, team: &Team, seat: usize, items: Range<usize>) {
        self.work.run_span(seat, items, self.bands.into(), &team.abandoned);
    }

    /// An owner that claims faster than its line travels wins every race for it, and each attempt
    /// stalls both. So if it is about to finish, this waits that long. True if it has moved on.
    fn outwaits_owner(&self, victim: &Share, left: usize) -> bool {
        let (cost, items) = (Nanos::from(self.cost), self.items as Nanos);
        if self.dynamic
            || self.is_long
            || cost >= items * TINY_ITEM
            || cost * left as Nanos >= items * CRUMBS
        {
            return false;
        }
        spin::pause(cost * left as Nanos / items + CRUMBS / 4);
        victim.peek().len() < left
    }

    /// Takes half of the `left` items: runs them if that is one bite, else moves them to this
    /// seat's loot, where others can steal from it in turn. False if it got none.
    #[inline(never)]
    fn steal(&self, team: &Team, seat: usize, victim: &Share, left: usize) -> bool {
        if self.outwaits_owner(victim, left) {
            return false;
        }
        let (desk, bite) = (team.desk(seat), self.bite as usize);
        let half = if left < 2 * bite { left } else { left.div_ceil(2) };
        // A head that is only a moment late still holds the items of its whole branch.
        let count = half.min(self.items.div_ceil(self.width()));
        if count >= 2 * bite {
            // If a thief emptied the loot, a scan that sees it filled again must see that move too.
            desk.loot.peek();
            desk.transit.carry(|| victim.steal(count).map(|items| desk.loot.fill(items))).is_some()
        } else {
            victim.steal(count).map(|items| self.run_span(team, seat, items)).is_some()
        }
    }
}

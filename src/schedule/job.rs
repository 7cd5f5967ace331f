//! A call that helpers can take part in, and what every thread does in it: run its own share,
//! then steal.

use super::team::{Need, Team};
use super::{Source, Work, spin};
use crate::sys::clock::{self, Nanos};
use crate::sys::float::{Adopted, Mode};
use crate::sys::sync::{SeqCst, fence};
use crate::sys::thread::ThreadId;

/// How many sleepers one thread wakes. A wake-up takes about ten times as long to arrive as to
/// send, so a wide and shallow tree is the quickest.
const FAN_OUT: usize = 8;

/// Lives on the board if it is shared, else on the caller's stack. Helpers read it only while they
/// run an offer or are guests.
pub struct Job<'a> {
    pub work: &'a dyn Work,
    pub source: &'a dyn Source,
    pub number: u64,
    pub items: usize,
    /// Every id is below this.
    pub threads: usize,
    /// How many threads are invited, with the caller. Each starts with a share.
    pub width: usize,
    /// The fewest items worth a claim of their own.
    pub bite: usize,
    /// How the items are numbered: see `Grid::walk_merged`.
    pub bands: usize,
    /// If not, an invited helper leaves after its own share, and comes back only as a guest.
    pub helpers_steal: bool,
    pub dynamic: bool,
    /// Whether each thread reports how long it worked.
    pub timed: bool,
    pub float: Mode,
    pub caller: ThreadId,
}

impl Job<'_> {
    /// A helper's whole part in the job. Returns how long it worked, if the job is timed.
    #[inline]
    pub fn help(&self, team: &Team, seat: usize, steals: bool) -> Nanos {
        if self.width > FAN_OUT || self.rouses_watcher(seat) {
            // SeqCst: the job was published before it; pairs with `Presence::rest`.
            fence(SeqCst);
            team.as_seat(seat, || self.rouse_followers(team, seat));
        }
        self.work_as(team, seat, steals)
    }

    /// Like [`drain`](Self::drain), on a thread that has neither the id nor the caller's mode yet.
    #[inline(always)]
    pub fn work_as(&self, team: &Team, seat: usize, steals: bool) -> Nanos {
        let _mode = Adopted::new(self.float);
        team.as_seat(seat, || self.drain(team, seat, steals))
    }

    /// Wakes the threads that `seat` answers for. A `SeqCst` fence must come first.
    #[inline(always)]
    pub fn rouse_followers(&self, team: &Team, seat: usize) {
        for follower in seat * FAN_OUT + 1..self.width.min((seat + 1) * FAN_OUT + 1) {
            team.rouse(follower, Need::Work, self.source);
        }
        if self.rouses_watcher(seat) {
            team.rouse(self.width, Need::Watch, self.source);
        }
    }

    /// Until the last invited thread arrives, it is itself the free thread that a watcher would be.
    #[inline(always)]
    fn rouses_watcher(&self, seat: usize) -> bool {
        !self.dynamic && seat + 1 == self.width && self.width < self.threads
    }

    /// Runs its share and, if it `steals`, every other item that it can claim. Returns how long
    /// that took, if the job is timed.
    #[inline]
    pub fn drain(&self, team: &Team, seat: usize, steals: bool) -> Nanos {
        let own = team.share(seat);
        let start = self.timed.then(clock::now);
        let mut end = start;
        loop {
            if self.dynamic {
                while let Some(items) = own.claim_front(self.bite) {
                    self.work.run_span(seat, items, self.bands, &team.abandoned);
                }
            } else if let Some(first) = own.claim_one() {
                self.work.run_share(seat, first, own);
            }
            // The last search finds nothing, and is no part of the work.
            end = end.map(|_| clock::now());
            if !(steals && self.steal(team, seat)) {
                return start.zip(end).map_or(0, |(start, end)| end.saturating_sub(start));
            }
        }
    }

    /// Takes half of another share: runs it if that is one bite, else moves it to this seat's
    /// share, where others can steal from it in turn. False if nothing is left.
    #[inline]
    fn steal(&self, team: &Team, seat: usize) -> bool {
        let Some((victim, left)) = self.find_items(team, seat, !self.dynamic) else {
            return false;
        };
        let victim = team.share(victim);
        let count = if left < 2 * self.bite { left } else { left.div_ceil(2) };
        if count >= 2 * self.bite {
            team.transit.carry(|| victim.steal(count).map(|items| team.share(seat).fill(items)));
        } else if let Some(items) = victim.steal(count) {
            self.work.run_span(seat, items, self.bands, &team.abandoned);
        }
        true
    }

    /// How many seats take part: those invited, and any that a watcher has called in.
    #[inline(always)]
    pub fn reach(&self, team: &Team) -> usize {
        if self.dynamic { self.width } else { team.transit.reach() }
    }

    /// The next seat after `seat` that has unclaimed items, and how many. If `exact`, `None` means
    /// that the job has none; otherwise a running thief may hold some.
    #[inline]
    pub fn find_items(&self, team: &Team, seat: usize, exact: bool) -> Option<(usize, usize)> {
        if exact {
            // This thread's own claims acquire nothing. If a thief emptied its share, this does,
            // so the count below shows that move.
            team.share(seat).peek();
        }
        loop {
            let moves = exact.then(|| team.transit.moves());
            let reach = self.reach(team);
            let found = (seat + 1..reach)
                .chain(0..seat.min(reach))
                .map(|victim| (victim, team.share(victim).peek().len()))
                .find(|&(_, left)| left != 0);
            let Some(moves) = moves.filter(|_| found.is_none()) else {
                return found;
            };
            let moved = || team.transit.moves() != moves;
            if !moves.under_way() && !moved() {
                return None;
            }
            spin::through_theft(moved);
        }
    }
}

//! What each head in the tree does, the caller too: deal out its branch's items, wake its
//! followers, and see them out.

use super::board::Board;
use super::job::{Job, Role};
use super::team::{Need, Team};
use super::tree::{Branches, FAN_OUT};
use crate::sys::clock::{MICROSECOND, Nanos};
use crate::sys::loan::Loan;
use crate::sys::sync::{SeqCst, fence};
use std::ops::Range;
use std::ptr;

impl Job<'_> {
    /// A helper's whole part under an offer for these seats. Returns how long they worked, if the
    /// job is timed.
    #[inline]
    pub fn answer(&self, team: &Team, seats: Range<usize>) -> Nanos {
        let seat = seats.start;
        if seats.len() > 1 {
            return self.relay(team, seats);
        }
        self.help(team, self.invited(Branches::none(seat)))
    }

    /// For a helper that has no followers.
    #[inline(always)]
    pub fn help(&self, team: &Team, role: Role) -> Nanos {
        let seat = role.branches.head();
        if self.width() > FAN_OUT || self.rouses_watcher(seat) {
            team.as_seat(seat, || self.rouse(team, role.branches));
        }
        self.as_helper(
            team,
            seat,
            #[inline(always)]
            || self.drain(team, role),
        )
    }

    #[inline(never)]
    fn relay(&self, team: &Team, seats: Range<usize>) -> Nanos {
        // A copy, so that no line is read by every thread.
        let mut board = Board::new();
        let job = board.post(*self);
        let _loan = Loan::begin(job);
        let (seat, branches) = (seats.start, team.branches(seats));
        let desk = team.desk(seat);
        desk.transit.carry(|| job.deal(team, self.number, branches, desk.share.take()));
        team.as_seat(seat, || job.rouse(team, branches));
        job.as_helper(team, seat, || {
            job.drain(team, job.invited(branches)) + job.see_out(team, branches)
        })
    }

    /// Fills the shares of the head and its followers, and makes their offers. The same items go to
    /// the same seat each time, so their data stays in that core's cache.
    #[inline(always)]
    pub fn deal(&self, team: &Team, number: u64, branches: Branches, mut items: Range<usize>) {
        let mut weight_left = team.speeds.sum(branches.seats());
        for branch in branches {
            // Speeds may change meanwhile.
            let weight = team.speeds.sum(branch.clone()).min(weight_left - 1);
            let cut = items.end - (items.len() as u64 * weight / weight_left) as usize;
            let desk = team.desk(branch.start);
            desk.share.fill(cut..items.end);
            desk.offer.make(ptr::from_ref(self).cast(), number, branch.end);
            (items.end, weight_left) = (cut, weight_left - weight);
        }
        team.desk(branches.head()).share.fill(items);
    }

    /// Wakes the threads that the head answers for: its followers, and its usual ones, which a
    /// deputy that comes as a guest would leave asleep.
    #[inline(always)]
    pub fn rouse(&self, team: &Team, branches: Branches) {
        // SeqCst: the job was published before it; pairs with `Presence::rest`.
        fence(SeqCst);
        let rouse = |seat| team.rouse(seat, Need::Work, self.source);
        branches.followers().for_each(rouse);
        if self.width() > FAN_OUT && !self.dynamic {
            Branches::usual(branches.head(), self.width()).followers().for_each(rouse);
        }
        if self.rouses_watcher(branches.head()) {
            team.rouse(self.width(), Need::Watch, self.source);
        }
    }

    /// Until the last invited thread arrives, it is itself the free thread that a watcher would be.
    #[inline(always)]
    fn rouses_watcher(&self, seat: usize) -> bool {
        !self.dynamic && seat + 1 == self.width() && self.width() < self.threads()
    }

    /// For a head that has seen each follower's share empty: revokes their offers, or waits for
    /// them. Returns how long they worked, and it did meanwhile.
    #[inline(always)]
    pub fn see_out(&self, team: &Team, branches: Branches) -> Nanos {
        let (mut busy, mut followers) = (0, branches.followers());
        while let Some(seat) = followers.next() {
            // A blocked item may hold up others, and this thread is free.
            let before_sleep = || busy += self.drain_exactly(team, branches.head());
            let worked = team
                .desk(seat)
                .offer
                .settle(Nanos::from(self.patience) * MICROSECOND, before_sleep);
            // Others have finished meanwhile, and their lines can come together.
            followers.clone().for_each(|seat| team.desk(seat).prefetch());
            if self.width() > FAN_OUT {
                team.note_absence(seat, worked.is_none());
            }
            busy += worked.unwrap_or(0);
        }
        busy
    }

    #[cold]
    #[inline(never)]
    pub fn drain_exactly(&self, team: &Team, seat: usize) -> Nanos {
        self.drain(team, Role::exact(seat))
    }
}

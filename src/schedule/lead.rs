//! The caller's part in a job: publish it, work in it, and see everybody out.

use super::job::{Job, even_part};
use super::plan::Outcome;
use super::team::Team;
use crate::sys::clock::Nanos;
use crate::sys::sync::{SeqCst, fence};
use std::{mem, ptr};

/// Ends the job when a task unwinds: the job is on the stack that is being left.
struct Abandon<'a> {
    job: &'a Job<'a>,
    team: &'a Team,
}

impl Drop for Abandon<'_> {
    fn drop(&mut self) {
        self.team.share(0).discard();
        while let Some((seat, _)) = self.job.find_items(self.team, 0, true) {
            self.team.share(seat).discard();
        }
        self.job.conclude(self.team, 0);
    }
}

impl Job<'_> {
    /// Returns when every item has run, and no helper can reach the job. The caller spins for at
    /// most `patience` on a helper before it sleeps.
    #[inline(always)]
    pub fn lead(&self, team: &Team, patience: Nanos) -> Outcome {
        self.announce(team);
        let abandon = Abandon { job: self, team };
        // SeqCst: pairs with `Presence::rest`.
        fence(SeqCst);
        self.rouse_followers(team, 0);
        let busy = self.drain(team, 0);
        mem::forget(abandon);
        let helpers_busy = self.conclude(team, patience);
        let reach = if self.dynamic { self.width } else { team.transit.reach() };
        Outcome {
            busy: self.timed.then_some(busy + helpers_busy),
            rescued_by: (reach > self.width).then_some(reach),
        }
    }

    #[inline(always)]
    fn announce(&self, team: &Team) {
        let job = ptr::from_ref(self).cast();
        team.end_rest();
        // The same part goes to the same seat each time, so its data stays in that core's cache.
        if self.width == 1 {
            team.share(0).fill(0..self.items);
        } else {
            for seat in 0..self.width {
                team.share(seat).fill(even_part(self.items, self.width, seat));
            }
        }
        if !self.dynamic {
            team.transit.set_reach(self.width);
            team.door.open(job, self.number);
        }
        // Last seat first: a helper wakes only later seats, whose offers must be there by then.
        for seat in team.seats[1..self.width].iter().rev() {
            seat.desk.offer.make(job, self.number);
        }
    }

    /// Returns how long the invited helpers worked.
    #[inline(always)]
    fn conclude(&self, team: &Team, patience: Nanos) -> Nanos {
        let busy =
            team.seats[1..self.width].iter().map(|seat| seat.desk.offer.settle(patience)).sum();
        if !self.dynamic {
            team.door.close();
        }
        busy
    }
}

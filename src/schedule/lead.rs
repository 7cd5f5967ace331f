//! The caller's part in a job: publish it, work in it, and see everybody out.

use super::job::Job;
use super::plan::Outcome;
use super::team::{Need, Team};
use super::unwind::guarded;
use crate::grid::even_part;
use crate::sys::clock::Nanos;
use crate::sys::loan::Loan;
use crate::sys::sync::{Relaxed, SeqCst, fence};
use std::ptr;

impl Job<'_> {
    /// Returns when every item has run, and no helper can reach the job. The caller spins for at
    /// most `patience` on a helper before it sleeps.
    #[inline(always)]
    pub fn lead(&self, team: &Team, patience: Nanos) -> Outcome {
        let _loan = Loan::begin(self);
        self.announce(team);
        guarded(
            || self.abandon(team),
            || {
                // SeqCst: pairs with `Presence::rest`.
                fence(SeqCst);
                self.rouse_followers(team, 0);
            },
        );
        self.finish(team, patience)
    }

    /// Runs a non-dynamic job on this thread, with the door ajar for the watcher.
    #[inline(always)]
    pub fn run_alone(&self, team: &Team) -> Outcome {
        let _loan = Loan::begin(self);
        team.end_rest();
        team.transit.set_reach(1);
        let rest = team.door.leave_ajar(ptr::from_ref(self).cast(), self.number, 1..self.items);
        let on_unwind = || {
            if team.door.shut_early(self.items) {
                self.abandon(team);
            }
        };
        guarded(on_unwind, || {
            // SeqCst: pairs with `Presence::rest`.
            fence(SeqCst);
            team.rouse(1, Need::Watch, self.source);
            self.work.run_share(0, 0, rest);
        });
        if team.door.was_opened(self.items) { self.finish(team, 0) } else { Outcome::default() }
    }

    /// The same part goes to the same seat each time, so its data stays in that core's cache.
    #[inline(always)]
    pub fn deal(&self, team: &Team) {
        for seat in 0..self.width {
            team.share(seat).fill(even_part(self.items, self.width, seat));
        }
        if !self.dynamic {
            team.transit.set_reach(self.width);
        }
    }

    #[inline(always)]
    fn announce(&self, team: &Team) {
        let job = ptr::from_ref(self).cast();
        team.end_rest();
        self.deal(team);
        if !self.dynamic {
            team.door.open(job, self.number);
        }
        // Last seat first: a helper that takes its offer wakes later seats, which must find theirs.
        for seat in team.seats[1..self.width].iter().rev() {
            seat.desk.offer.make(job, self.number);
        }
    }

    #[inline(never)]
    fn finish(&self, team: &Team, patience: Nanos) -> Outcome {
        let busy = guarded(|| self.abandon(team), || self.drain(team, 0, true));
        let helpers_busy = self.see_out(team, patience);
        let reach = self.reach(team);
        Outcome {
            busy: self.timed.then_some((busy + helpers_busy, busy)),
            rescued_by: (reach > self.width).then_some(reach),
        }
    }

    #[cold]
    fn abandon(&self, team: &Team) {
        self.abandon_with(team, || _ = self.see_out(team, 0));
    }

    /// Skips the items that have not started, and has `see_out` wait for those that have. The
    /// call's stack frame is about to go.
    #[cold]
    pub fn abandon_with(&self, team: &Team, see_out: impl FnOnce()) {
        // Relaxed: it only saves work, and the next job's offers publish its end.
        team.abandoned.store(true, Relaxed);
        team.share(0).discard();
        while let Some((seat, _)) = self.find_items(team, 0, true) {
            team.share(seat).steal_all();
        }
        see_out();
        team.abandoned.store(false, Relaxed);
    }

    /// Returns how long the invited helpers worked.
    #[inline(always)]
    fn see_out(&self, team: &Team, patience: Nanos) -> Nanos {
        let busy =
            team.seats[1..self.width].iter().map(|seat| seat.desk.offer.settle(patience)).sum();
        if !self.dynamic {
            team.door.close();
        }
        busy
    }
}

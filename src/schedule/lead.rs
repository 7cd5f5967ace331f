//! The caller's part in a job: publish it, work in it, and see everybody out.

use super::job::Job;
use super::plan::Outcome;
use super::team::{Need, Team};
use super::tree::Branches;
use super::unwind::guarded;
use crate::observe::Part;
use crate::sys::clock;
use crate::sys::loan::Loan;
use crate::sys::sync::{Relaxed, SeqCst, fence};
use std::ptr;

impl Job<'_> {
    /// Returns when every item has run, and no helper can reach the job.
    #[inline(always)]
    pub fn lead(&self, team: &Team) -> Outcome {
        // Still in registers. Read later, they would wait for the board's lines, and the offers too.
        let (Self { number, items, dynamic, .. }, width) = (*self, self.width());
        let _loan = Loan::begin(self);
        team.end_rest();
        let branches = team.branches(0..width);
        team.desk(0).transit.carry(|| {
            if !dynamic {
                team.reach.set(width);
                team.door.open(ptr::from_ref(self).cast(), number);
            }
            self.deal(team, number, branches, 0..items);
        });
        guarded(|| self.abandon(team, branches), || self.rouse(team, branches));
        self.finish(team, branches)
    }

    /// Runs a non-dynamic job on this thread, with the door ajar for the watcher.
    #[inline(always)]
    pub fn run_alone(&self, team: &Team) -> Outcome {
        let _loan = Loan::begin(self);
        team.end_rest();
        team.reach.set(1);
        let rest = team.door.leave_ajar(ptr::from_ref(self).cast(), self.number, 1..self.items);
        let on_unwind = || {
            if team.door.shut_early(self.items) {
                self.abandon(team, Branches::none(0));
            }
        };
        guarded(on_unwind, || {
            // SeqCst: pairs with `Presence::rest`.
            fence(SeqCst);
            team.rouse(1, Need::Watch, self.source);
            self.work.run_share(0, 0, rest);
        });
        if team.door.was_opened(self.items) {
            self.finish_rescued(team)
        } else {
            Outcome::default()
        }
    }

    #[cold]
    #[inline(never)]
    fn finish_rescued(&self, team: &Team) -> Outcome {
        if let Some(account) = &team.account {
            let time = account.call_start()..clock::now();
            self.conclude(team, 0, Part { time, has_run_items: true, ..Part::default() });
        }
        self.finish(team, Branches::none(0))
    }

    #[inline(never)]
    fn finish(&self, team: &Team, branches: Branches) -> Outcome {
        let work = || {
            let own = self.drain(team, self.invited(branches));
            let mut all = own + self.see_out(team, branches);
            // Only guests can hold items now, and nobody will come to their help after the caller.
            if !self.dynamic && !team.door.close_if_empty(self.number) {
                all += self.drain_exactly(team, 0);
                team.door.close();
            }
            (all, own)
        };
        let busy = guarded(|| self.abandon(team, branches), work);
        let reach = self.reach(team);
        Outcome {
            busy: self.timed.then_some(busy),
            rescued_by: (reach > self.width()).then_some(reach),
        }
    }

    #[cold]
    fn abandon(&self, team: &Team, branches: Branches) {
        self.abandon_with(team, || {
            branches.followers().for_each(|seat| _ = team.desk(seat).offer.settle(0, || {}));
            if !self.dynamic {
                team.door.close();
            }
        });
    }

    /// Skips the items that have not started, and has `see_out` wait for those that have. The
    /// call's stack frame is about to go.
    #[cold]
    pub fn abandon_with(&self, team: &Team, see_out: impl FnOnce()) {
        // Relaxed: it only saves work, and the next job's offers publish its end.
        team.abandoned.store(true, Relaxed);
        while let Some((share, _)) = team.find_exactly(0, || self.reach(team)) {
            share.steal_all();
        }
        see_out();
        team.abandoned.store(false, Relaxed);
    }
}

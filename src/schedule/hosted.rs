//! A job whose threads all come from one blocking loop of a host.
//!
//! Every invited seat gets an offer, the caller's too, and the host's task `n` takes that of seat
//! `n`. So ids are exclusive on whichever threads the tasks run, and in whatever order.

use super::Source;
use super::job::Job;
use super::lobby::{Lobby, in_task};
use super::plan::Outcome;
use super::search::Search;
use super::team::{Seen, Team};
use super::tree::Branches;
use super::unwind::guarded;
use crate::grid::even_part;
use crate::sys::clock::Nanos;
use crate::sys::float::Added;
use crate::sys::loan::Loan;
use std::{process, ptr};

/// A host that lends its threads only for the length of a loop.
pub trait HostLoop: Send {
    /// Calls `task` for each index below `count`, on any threads, and then returns.
    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync));

    /// Whether every non-dynamic call must get the host's threads, in case an item blocks. Such a
    /// host runs nothing else on a thread that waits for its loop.
    fn promises_progress(&self) -> bool {
        false
    }
}

/// The source of a hosted job, in which nobody is roused.
pub struct Nobody;

impl Source for Nobody {
    fn summon(&self, team: &Team, seat: usize) {
        team.cancel_summons(Some(seat));
    }
}

pub struct Hosted<'a> {
    job: &'a Job<'a>,
    team: &'a Team,
}

// SAFETY: a task reads the job as any helper does, under an offer.
unsafe impl Sync for Hosted<'_> {}

impl Job<'_> {
    /// Returns when every item has run.
    pub fn lead_on_host(
        &self, team: &Team, host: &dyn HostLoop, lobby: &Lobby, flush: Added,
    ) -> Outcome {
        let _loan = Loan::begin(self);
        team.reach.set(self.width());
        for seat in 0..self.width() {
            team.desk(seat).share.fill(even_part(self.items, self.width(), seat));
            team.desk(seat).offer.make(ptr::from_ref(self).cast(), self.number, seat + 1);
        }
        let hosted = Hosted { job: self, team };
        let busy = guarded(
            || self.abandon_with(team, || _ = hosted.see_out()),
            || {
                let task = |seat| hosted.attend(seat);
                let run = || flush.lifted(|| host.run(self.width(), &task));
                // The lobby would run a rival's loop serially.
                if host.promises_progress() {
                    run()
                } else {
                    lobby.stay(team.pool, &hosted, run)
                }
                hosted.finish()
            },
        );
        Outcome { busy: self.timed.then_some(busy), rescued_by: None }
    }
}

impl Hosted<'_> {
    /// Does the work of `seat`, unless another thread has begun it.
    fn attend(&self, seat: usize) {
        let (team, mut seen) = (self.team, Seen::default());
        let Some(offer) = (seat < self.job.width()).then(|| &team.desk(seat).offer) else { return };
        let Some((job, _)) = offer.take(&mut seen) else { return };
        let work = |job: &Job| {
            let mut role = job.invited(Branches::none(seat));
            // Nobody can come back as a guest, and items that may block have no cost.
            if !job.dynamic && job.cost == 0 {
                role.search = Search::Exact;
            } else if seat == 0 {
                role.search = Search::Neighbours;
            }
            in_task(team.pool, || job.as_helper(team, seat, || job.drain(team, role)))
        };
        // The host may catch the exception, and no later job refills the loot.
        let on_unwind = || {
            team.desk(seat).loot.discard();
            offer.finish(seen, 0);
        };
        // SAFETY: the caller keeps the job alive until `finish`.
        let busy = guarded(on_unwind, || unsafe { Loan::read(job, work) });
        offer.finish(seen, busy);
    }

    /// Does what the host has not begun, and waits for the rest. Returns how long all seats
    /// worked, and seat 0.
    fn finish(&self) -> (Nanos, Nanos) {
        (0..self.job.width()).for_each(|seat| self.attend(seat));
        self.see_out()
    }

    /// For a thread in another call, which must not get this one's exceptions.
    pub fn finish_for_another(&self) {
        guarded(|| process::abort(), || self.finish());
    }

    pub fn is_attended(&self) -> bool {
        (0..self.job.width()).any(|seat| self.team.desk(seat).offer.is_running())
    }

    fn see_out(&self) -> (Nanos, Nanos) {
        let settle = |seat: usize| self.team.desk(seat).offer.settle(0, || {}).unwrap_or(0);
        let first = settle(0);
        ((1..self.job.width()).map(settle).sum::<Nanos>() + first, first)
    }
}

//! A job whose threads all come from one blocking loop of a host.
//!
//! Every invited seat gets an offer, the caller's too, and the host's task `n` takes that of seat
//! `n`. So ids are exclusive on whichever threads the tasks run, and in whatever order.

use super::job::Job;
use super::plan::Outcome;
use super::team::{Seen, Team};
use super::unwind::guarded;
use super::{Frame, PoolId, Source};
use crate::sys::clock::Nanos;
use crate::sys::loan::Loan;
use std::ptr;

/// A host that lends its threads only for the length of a loop.
pub trait HostLoop: Send {
    /// Calls `task` for each index below `count`, on any threads, and then returns.
    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync));

    /// Whether every non-dynamic call must get the host's threads, in case an item blocks.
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

struct Hosted<'a> {
    job: &'a Job<'a>,
    team: &'a Team,
}

// SAFETY: a task reads the job as any helper does, under an offer.
unsafe impl Sync for Hosted<'_> {}

/// Names the frames that say whether a thread holds its id. The caller's has the address of its
/// `Hosted` in place of an id while the host's loop runs, and a task's has zero.
fn lobby(pool: PoolId) -> PoolId {
    PoolId(pool.0 + 1)
}

/// For a nested call, before it uses the id of its frame.
///
/// A host that waits for its loop may run a stranger's task on the caller's thread. If that calls
/// the pool, it can neither wait for the turn, nor use id 0 while a task elsewhere may hold it. So
/// it first brings the job to its end.
pub fn secure_id(pool: PoolId) {
    if let Some(address @ 1..) = Frame::held(lobby(pool)) {
        // SAFETY: `lead_on_host` keeps it for as long as the frame, further up this stack.
        unsafe { &*ptr::with_exposed_provenance::<Hosted>(address) }.finish();
    }
}

impl Job<'_> {
    /// Returns when every item has run.
    pub fn lead_on_host(&self, team: &Team, host: &dyn HostLoop) -> Outcome {
        let _loan = Loan::begin(self);
        self.deal(team);
        for seat in &team.seats[..self.width] {
            seat.desk.offer.make(ptr::from_ref(self).cast(), self.number);
        }
        let hosted = Hosted { job: self, team };
        let mut frame = Frame::new(lobby(team.pool), ptr::from_ref(&hosted).expose_provenance());
        let _entered = frame.enter_anew();
        let busy = guarded(
            || self.abandon_with(team, || _ = hosted.see_out()),
            || {
                host.run(self.width, &|seat| hosted.attend(seat));
                hosted.finish()
            },
        );
        Outcome { busy: self.timed.then_some(busy), rescued_by: None }
    }
}

impl Hosted<'_> {
    /// Does the work of `seat`, unless another thread has begun it.
    fn attend(&self, seat: usize) {
        let Some(offer) = self.team.seats.get(seat).map(|seat| &seat.desk.offer) else { return };
        let mut seen = Seen::default();
        let Some(job) = offer.take(&mut seen) else { return };
        let mut frame = Frame::new(lobby(self.team.pool), 0);
        let _entered = frame.enter_anew();
        let work = |job: &Job| job.work_as(self.team, seat, seat == 0 || job.helpers_steal);
        // SAFETY: the caller keeps the job alive until `finish`.
        let busy = guarded(|| offer.finish(seen, 0), || unsafe { Loan::read(job, work) });
        offer.finish(seen, busy);
    }

    /// Does what the host has not begun, and waits for the rest. Returns how long all seats
    /// worked, and seat 0.
    fn finish(&self) -> (Nanos, Nanos) {
        (0..self.job.width).for_each(|seat| self.attend(seat));
        self.see_out()
    }

    fn see_out(&self) -> (Nanos, Nanos) {
        let settle = |seat: usize| self.team.seats[seat].desk.offer.settle(0);
        let first = settle(0);
        ((1..self.job.width).map(settle).sum::<Nanos>() + first, first)
    }
}

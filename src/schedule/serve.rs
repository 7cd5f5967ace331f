//! A helper's life: take offers, spin for the next, keep watch, rest.
//!
//! A helper whose processor is taken only *visits*: it sleeps as soon as its part is done. Another
//! pool's spinning thread then has the processor whenever that pool has work, and the kernel, which
//! favours a thread that has slept, lends it to ours in between.

use super::board::Board;
use super::courtesy::Courtesy;
use super::job::Job;
use super::spin::{self, IdleLimit};
use super::team::{Rest, Seen, Team};
use super::watch::Watch;
use crate::sys::clock::{self, MICROSECOND, Nanos};
use crate::sys::loan::Loan;
use std::mem;

/// How often a busy helper yields: well inside a time slice, so that a helper seldom loses its
/// processor in the middle of an item. Yielding to nobody takes about a thousandth of this.
const WORKING_YIELDS: Nanos = 500 * MICROSECOND;
/// How long a spinning helper can hold up a thread that has work, such as another pool's.
const IDLE_YIELDS: Nanos = 5 * MICROSECOND;

/// How long a borrowed thread waits for the next call. A host's own loop that is much longer would
/// miss it.
pub const LINGER: Nanos = 16 * MICROSECOND;
/// The same where waiting has not paid. It covers the step from one operator to the next.
const GLANCE: Nanos = 2 * MICROSECOND;
/// A stay of this many calls has paid for one wait in vain.
const LONG_STAY: u64 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tenure {
    /// The pool's own thread, which sleeps when idle.
    Owned,
    /// A host's thread, which goes back when idle.
    Borrowed,
}

/// Serves at a seat that this thread has taken, until it is no longer needed there.
pub fn serve(team: &Team, seat: usize, tenure: Tenure) {
    let mut helper = Helper::new(team, seat, tenure);
    let mut watch = Watch::new(team, seat, tenure);
    let mut roused = true;
    while !team.is_disbanded() {
        let has_worked = helper.has_news();
        if has_worked {
            helper.work();
        } else if roused {
            watch.begin();
        }
        // A borrowed thread waits once: by spinning after work, or else by keeping watch.
        let keeps_vigil = tenure == Tenure::Owned || helper.may_linger && !has_worked;
        let rest = match (watch.look(keeps_vigil), tenure) {
            (Some(length), _) => Rest::Doze(length),
            (None, Tenure::Owned) => Rest::Sleep,
            (None, Tenure::Borrowed) => {
                helper.depart(watch.has_met_jobs());
                Rest::Leave
            }
        };
        let has_work = || helper.has_news() || team.is_disbanded() || watch.is_overdue(rest);
        roused = team.seats[seat].presence.rest(rest, has_work);
        if roused && matches!(rest, Rest::Leave) {
            return;
        }
    }
}

struct Helper<'a> {
    team: &'a Team,
    seat: usize,
    tenure: Tenure,
    seen: Seen,
    limit: IdleLimit,
    idle_since: Option<Nanos>,
    courtesy: Courtesy,
    /// For a borrowed thread: whether it may wait for a call, and how many came while it did. One
    /// that a glance would have missed counts as a long stay.
    may_linger: bool,
    calls_met: u64,
}

impl<'a> Helper<'a> {
    fn new(team: &'a Team, seat: usize, tenure: Tenure) -> Self {
        let (seen, may_linger) = match tenure {
            Tenure::Owned => (Seen::default(), false),
            Tenure::Borrowed => team.seats[seat].desk.linger.arrive(),
        };
        Self {
            team,
            seat,
            tenure,
            seen,
            may_linger,
            calls_met: 0,
            limit: IdleLimit::new(),
            idle_since: None,
            courtesy: Courtesy::new(tenure),
        }
    }

    fn depart(&mut self, has_watched_well: bool) {
        let has_paid = self.calls_met >= LONG_STAY || has_watched_well;
        let verdict = mem::take(&mut self.may_linger).then_some(has_paid);
        self.team.seats[self.seat].desk.linger.depart(self.seen, verdict);
    }

    #[inline(always)]
    fn has_news(&self) -> bool {
        self.team.seats[self.seat].desk.offer.is_news(self.seen)
    }

    /// Takes offers for as long as they keep coming.
    fn work(&mut self) {
        if let Some(start) = self.idle_since.take() {
            self.limit.missed(clock::since(start));
        }
        // A thread beyond the processors is there for items that block, and has rivals by design.
        if self.seat >= self.team.processors {
            return self.take_offer();
        }
        if !self.team.has_room_for(self.seat) {
            self.courtesy.begin_visit(self.team);
            return self.take_offer();
        }
        self.give_way(WORKING_YIELDS);
        self.take_offer();
        while self.team.has_room_for(self.seat)
            && !self.give_way(WORKING_YIELDS)
            && if self.tenure == Tenure::Owned { self.await_offer() } else { self.linger() }
        {
            self.take_offer();
        }
    }

    /// Like `await_offer`, for a borrowed thread.
    #[inline]
    fn linger(&mut self) -> bool {
        let wait = |limit| spin::until(limit, || self.has_news() || self.team.is_resting());
        let is_late = !wait(GLANCE) && self.may_linger && wait(LINGER);
        let has_news = self.has_news();
        self.calls_met += u64::from(has_news) * if is_late { LONG_STAY } else { 1 };
        has_news
    }

    /// Spins. False if no offer came in time, or this thread should stop for another reason.
    #[inline]
    fn await_offer(&mut self) -> bool {
        let mut idle_since = None;
        while !spin::until(IDLE_YIELDS, || self.has_news() || self.team.is_resting()) {
            let start = *idle_since.get_or_insert_with(|| clock::now().saturating_sub(IDLE_YIELDS));
            if self.give_way(0) {
                return false;
            }
            // Wrapping: a clock that went back ends the spin.
            if self.courtesy.last_yield().wrapping_sub(start) >= self.limit.get() {
                self.idle_since = idle_since;
                return false;
            }
        }
        self.has_news()
    }

    #[inline]
    fn give_way(&mut self, interval: Nanos) -> bool {
        self.courtesy.give_way(self.team, interval)
    }

    #[inline]
    fn take_offer(&mut self) {
        let offer = &self.team.seats[self.seat].desk.offer;
        Board::prefetch(offer.job());
        if let Some(job) = offer.take(&mut self.seen) {
            let help = |job: &Job| job.help(self.team, self.seat, job.helpers_steal);
            // SAFETY: the caller keeps the job alive until `finish`.
            let busy = unsafe { Loan::read(job, help) };
            offer.finish(self.seen, busy);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schedule::PoolId;

    #[test]
    fn a_helper_does_not_spin_while_the_team_rests() {
        let team = Team::new(PoolId(1), 2, 2).unwrap();
        let mut helper = Helper::new(&team, 1, Tenure::Owned);
        team.rest();
        // A spin of any length yields.
        assert!(!helper.await_offer() && helper.courtesy.last_yield() == 0);
        team.end_rest();
        assert!(!helper.await_offer() && helper.courtesy.last_yield() != 0);
    }
}

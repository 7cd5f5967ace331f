//! A helper's life: take offers, spin for the next, keep watch, rest.
//!
//! A helper whose processor is taken only *visits*: it sleeps as soon as its part is done. Another
//! pool's spinning thread then has the processor whenever that pool has work, and the kernel, which
//! favours a thread that has slept, lends it to ours in between.

use super::board::Board;
use super::courtesy::Courtesy;
use super::errand::{Errand, GLANCE};
use super::job::Job;
use super::spin::{self, IdleLimit};
use super::team::{Rest, Seen, Team};
use super::watch::Watch;
use crate::observe::Activity;
use crate::sys::clock::{self, MICROSECOND, Nanos};
use crate::sys::loan::Loan;

/// How often a busy helper yields: well inside a time slice, so that a helper seldom loses its
/// processor in the middle of an item. Yielding to nobody takes about a thousandth of this.
const WORKING_YIELDS: Nanos = 500 * MICROSECOND;
/// How long a spinning helper can hold up a thread that has work, such as another pool's.
const IDLE_YIELDS: Nanos = 5 * MICROSECOND;
/// A spinning helper keeps no watch, so a longer spin pauses for a look at the door.
const UNBROKEN_SPIN: Nanos = 500 * MICROSECOND;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tenure {
    /// The pool's own thread, which sleeps when idle.
    Owned,
    /// A host's thread, which goes back when idle.
    Borrowed,
}

/// Serves at a seat that this thread has taken, until it is no longer needed there.
pub fn serve(team: &Team, seat: usize, tenure: Tenure) {
    team.note(seat, Activity::Arrives);
    attend(team, seat, tenure);
    team.note(seat, Activity::Leaves);
}

fn attend(team: &Team, seat: usize, tenure: Tenure) {
    let mut helper = Helper::new(team, seat, tenure);
    let mut watch = Watch::new(team, seat, tenure);
    let mut roused = true;
    while !team.is_disbanded() {
        let has_worked = helper.has_news();
        if has_worked || helper.paused_spin.is_some() {
            helper.work(has_worked);
        } else if roused {
            watch.begin();
        }
        let is_recalled = helper.errand.as_ref().is_some_and(|errand| errand.is_over(clock::now()));
        if is_recalled && helper.leave(&watch) {
            return;
        }
        // A borrowed thread waits once: by spinning after work, or else by keeping watch.
        let keeps_vigil =
            helper.errand.as_ref().is_none_or(|errand| errand.may_linger() && !has_worked);
        roused = match (watch.look(keeps_vigil), tenure) {
            _ if helper.paused_spin.is_some() => false,
            (Some(length), _) => helper.rest(&watch, Rest::Doze(length)),
            (None, Tenure::Owned) => helper.rest(&watch, Rest::Sleep),
            (None, Tenure::Borrowed) if helper.leave(&watch) => return,
            (None, Tenure::Borrowed) => false,
        };
    }
}

struct Helper<'a> {
    team: &'a Team,
    seat: usize,
    seen: Seen,
    limit: IdleLimit,
    idle_since: Option<Nanos>,
    /// When a spin began that is to go on.
    paused_spin: Option<Nanos>,
    courtesy: Courtesy,
    /// If the thread is borrowed.
    errand: Option<Errand<'a>>,
}

impl<'a> Helper<'a> {
    fn new(team: &'a Team, seat: usize, tenure: Tenure) -> Self {
        let is_borrowed = tenure == Tenure::Borrowed;
        let (errand, seen) = is_borrowed.then(|| Errand::begin(&team.desk(seat).linger)).unzip();
        Self {
            team,
            seat,
            seen: seen.unwrap_or_default(),
            limit: IdleLimit::new(),
            idle_since: None,
            paused_spin: None,
            // After the errand, whose start its last yield must not precede.
            courtesy: Courtesy::new(team, seat, tenure),
            errand,
        }
    }

    fn has_work(&self, watch: &Watch, rest: Rest) -> bool {
        self.has_news() || self.team.is_disbanded() || watch.is_overdue(rest)
    }

    /// Returns whether another thread woke it.
    fn rest(&self, watch: &Watch, rest: Rest) -> bool {
        let presence = self.team.presence(self.seat);
        self.team.parked(self.seat, || presence.rest(rest, || self.has_work(watch, rest)))
    }

    /// For a borrowed thread. False if it has to stay.
    fn leave(&mut self, watch: &Watch) -> bool {
        let Some(errand) = &mut self.errand else { return false };
        errand.end(self.seen, watch.has_met_jobs());
        let is_over = errand.is_over(clock::now());
        let is_free = || !self.has_work(watch, Rest::Leave);
        // A stream of short calls always has work, so it pauses: the next call summons a successor.
        let must_stay = || if is_over { !spin::until(GLANCE, is_free) } else { !is_free() };
        self.team.presence(self.seat).rest(Rest::Leave, must_stay)
    }

    #[inline(always)]
    fn has_news(&self) -> bool {
        self.team.desk(self.seat).offer.is_news(self.seen)
    }

    /// Takes offers for as long as they keep coming. Unless it `has_news`, it is in a paused spin.
    fn work(&mut self, has_news: bool) {
        let mut spin_start = self.paused_spin.take().filter(|_| !has_news);
        if has_news && !self.take_first_offer() {
            return;
        }
        while self.team.has_room_for(self.seat)
            && !self.give_way(WORKING_YIELDS)
            && self.await_offer(spin_start.take())
        {
            self.take_offer();
        }
    }

    /// Returns whether this thread may spin for the next.
    #[inline(always)]
    fn take_first_offer(&mut self) -> bool {
        if let Some(start) = self.idle_since.take() {
            self.limit.missed(clock::since(start));
        }
        // A thread beyond the processors is there for items that block, and has rivals by design.
        let has_processor = self.seat < self.team.processors;
        let has_room = has_processor && self.team.has_room_for(self.seat);
        if has_room {
            self.give_way(WORKING_YIELDS);
        } else if has_processor {
            self.courtesy.begin_visit(self.team);
        }
        self.take_offer();
        has_room
    }

    /// Spins, or goes on with the spin that began at `spin_start`. False if no offer came in time,
    /// or this thread should stop for another reason.
    #[inline]
    fn await_offer(&mut self, spin_start: Option<Nanos>) -> bool {
        let (team, offer, seen) = (self.team, &self.team.desk(self.seat).offer, self.seen);
        if let Some(errand) = &mut self.errand {
            return !errand.is_over(self.courtesy.last_yield())
                && errand.await_call(
                    team.spin_limit(),
                    || offer.is_news(seen),
                    || team.is_resting(),
                );
        }
        let (step, mut resumed) = (team.spin_limit().cap(IDLE_YIELDS), None);
        while step != 0 && !spin::until(step, || offer.is_news(seen) || team.is_resting()) {
            let resumed = *resumed.get_or_insert_with(|| clock::now().saturating_sub(step));
            if self.give_way(0) {
                return false;
            }
            let (start, now) = (spin_start.unwrap_or(resumed), self.courtesy.last_yield());
            // Wrapping: a clock that went back ends the spin.
            if now.wrapping_sub(start) >= team.spin_limit().fixed().unwrap_or(self.limit.get()) {
                self.idle_since = Some(start);
                return false;
            }
            if now.wrapping_sub(resumed) >= UNBROKEN_SPIN {
                self.paused_spin = Some(start);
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
        let offer = &self.team.desk(self.seat).offer;
        Board::prefetch(offer.job());
        if let Some((job, branch_end)) = offer.take(&mut self.seen) {
            let help = |job: &Job| job.answer(self.team, self.seat..branch_end);
            // SAFETY: the head keeps the job alive until `finish`.
            let busy = unsafe { Loan::read(job, help) };
            offer.finish(self.seen, busy);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schedule::{Controls, Cores, PoolId, Quota, SpinLimit};
    use crate::sys::sync::Arc;

    #[test]
    fn a_helper_does_not_spin_while_the_team_rests() {
        let cores = Cores { count: 2, quota: Quota::NONE, are_unequal: false };
        let controls = Arc::new(Controls::new(SpinLimit::default()));
        let team = Team::new(PoolId(1), 2, cores, controls, None).unwrap();
        let mut helper = Helper::new(&team, 1, Tenure::Owned);
        team.rest();
        // A spin of any length yields.
        assert!(!helper.await_offer(None) && helper.courtesy.last_yield() == 0);
        team.end_rest();
        assert!(!helper.await_offer(None) && helper.courtesy.last_yield() != 0);
    }
}

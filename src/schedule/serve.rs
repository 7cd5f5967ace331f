//! A helper's life: take offers, spin for the next, keep watch, rest.

use super::board::Board;
use super::job::Job;
use super::spin::{self, IdleLimit};
use super::team::{Rest, Seen, Team};
use super::watch::Watch;
use crate::sys::clock::{self, MICROSECOND, Nanos};
use crate::sys::sync::yield_now;

/// Well inside a time slice, so that a helper seldom loses its processor in the middle of an item.
/// Yielding to nobody takes about a thousandth of this.
const YIELD_INTERVAL: Nanos = 500 * MICROSECOND;
/// A thread that runs for this long is a rival for the processor, and not the system's housekeeping.
const RIVAL_RUN: Nanos = 500 * MICROSECOND;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tenure {
    /// The pool's own thread, which sleeps when idle.
    Owned,
    /// A host's thread, which goes back when idle.
    Borrowed,
}

/// Serves at a seat that this thread has taken, until it is no longer needed there.
pub fn serve(team: &Team, seat: usize, tenure: Tenure) {
    let mut helper = Helper {
        team,
        seat,
        seen: Seen::default(),
        limit: IdleLimit::new(),
        idle_since: None,
        last_yield: 0,
    };
    let mut watch = Watch::new(team, seat, tenure);
    let mut roused = true;
    while !team.is_disbanded() {
        if helper.has_news() {
            helper.work();
        } else if roused {
            watch.begin();
        }
        let rest = match (watch.look(), tenure) {
            (Some(length), _) => Rest::Doze(length),
            (None, Tenure::Owned) => Rest::Sleep,
            (None, Tenure::Borrowed) => Rest::Leave,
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
    seen: Seen,
    limit: IdleLimit,
    idle_since: Option<Nanos>,
    last_yield: Nanos,
}

impl Helper<'_> {
    #[inline(always)]
    fn has_news(&self) -> bool {
        self.team.seats[self.seat].desk.offer.is_news(self.seen)
    }

    /// Takes offers for as long as they keep coming.
    fn work(&mut self) {
        if let Some(start) = self.idle_since.take() {
            self.limit.missed(clock::since(start));
        }
        self.give_way();
        loop {
            self.take_offer();
            if self.give_way() {
                return;
            }
            // A thread beyond the processors would spin at the cost of one that works.
            if self.seat >= self.team.processors {
                return;
            }
            let limit = self.limit.get();
            if !spin::until(limit, || self.has_news() || self.team.is_resting()) {
                self.idle_since = Some(clock::now().saturating_sub(limit));
                return;
            }
            if !self.has_news() {
                return;
            }
        }
    }

    /// Now and then, offers the processor to other threads: here between jobs, no call waits for
    /// this one. True if one of them kept it.
    fn give_way(&mut self) -> bool {
        let start = clock::now();
        if start.wrapping_sub(self.last_yield) < YIELD_INTERVAL || self.seat >= self.team.processors
        {
            return false;
        }
        yield_now();
        self.last_yield = clock::now();
        let has_rival = self.last_yield.saturating_sub(start) >= RIVAL_RUN;
        if has_rival {
            self.team.report_rival();
        }
        has_rival
    }

    #[inline]
    fn take_offer(&mut self) {
        let offer = &self.team.seats[self.seat].desk.offer;
        Board::prefetch(offer.job());
        if let Some(job) = offer.take(&mut self.seen) {
            let busy = {
                // SAFETY: the caller keeps the job alive until `finish`, which comes after this block.
                let job = unsafe { &*job.cast::<Job>() };
                job.help(self.team, self.seat, job.helpers_steal)
            };
            offer.finish(self.seen, busy);
        }
    }
}

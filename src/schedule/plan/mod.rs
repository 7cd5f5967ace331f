//! How many threads a call gets: its cost, learnt for each site, divided by the least work that
//! pays for a thread, learnt for the pool.

mod crowding;
mod decision;
mod grain;
mod hold;
mod ledger;
mod neighbour;
mod sites;
#[cfg(test)]
mod tests;
mod trial;
mod widths;

pub use decision::{HALVES, Outcome, Plan};

use crate::sys::census::Census;
use crate::sys::clock::{MICROSECOND, Nanos};
use crate::sys::memory::OutOfMemory;
use crate::sys::processors::imposed_width;
use crate::sys::thread::Usage;
use crowding::Crowding;
use decision::Timing;
use hold::Hold;
use ledger::Ledger;
use neighbour::Neighbour;
use sites::Sites;
use std::mem;
use std::ops::Range;
use widths::Widths;

/// A call that all processors together could not shorten by this much is not worth a plan.
const LEAST_SAVING: Nanos = 512;

/// For this much work after a plan, calls that it would have run inline need none. That is short
/// beside any hold, and the intervals between trials.
const WAIVER: Nanos = 100 * MICROSECOND;

/// What a call of unknown cost adds to the clock of work, so that this never stops.
const UNKNOWN_COST: Nanos = 10 * MICROSECOND;
/// A call whose items sleep takes at least this long, and asking costs about a hundredth of it.
const WORTH_PROBING: Nanos = 200 * MICROSECOND;

/// The least work for each thread that pays for waking a visitor and switching to it and back.
const WORTH_VISITING: Nanos = 16 * MICROSECOND;
/// On a host's loop, a call that loses less than this by sharing is for the grain to put right.
const STALL: Nanos = 100 * MICROSECOND;
/// A call is uneven if it outlasts its threads' mean work by a quarter, and by this for coming and
/// going.
const UNEVEN_BEYOND: Nanos = 8 * MICROSECOND;

#[repr(C)]
pub struct Planner {
    sites: Sites,
    /// Below this cost, no call is shared.
    trivial: Nanos,
    /// A clock that is free to read, and stands still in idle times: the cost of the calls so far,
    /// over half their width, so that it keeps about the same pace on any number of cores.
    work: Nanos,
    /// Calls below this cost run inline without a plan, until that clock reads this.
    waived_below: Nanos,
    waived_until: Nanos,
    widths: Widths,
    crowding: Crowding,
    neighbour: Neighbour,
    ledger: Ledger,
    /// How many waits for faster threads are known to have been in vain, and the pause after one.
    vain_waits: u32,
    no_deferring: Hold,
    processors: usize,
    /// Those that a quota pays for all the time. While saving, no call is planned with more.
    steady_processors: usize,
    /// No `Hold`: long calls outlast one, and it would never grow.
    saving_until: Nanos,
    /// Whether a call waits for every thread that it invites, as on a host's loop.
    is_hosted: bool,
}

impl Planner {
    pub fn new(
        processors: usize, steady_processors: usize, is_hosted: bool,
    ) -> Result<Self, OutOfMemory> {
        Ok(Self {
            sites: Sites::new()?,
            trivial: LEAST_SAVING + LEAST_SAVING / (processors.max(2) - 1) as Nanos,
            widths: Widths::new(),
            crowding: Crowding::default(),
            neighbour: Neighbour::default(),
            ledger: Ledger::new(),
            vain_waits: 0,
            no_deferring: Hold::default(),
            processors,
            steady_processors,
            saving_until: 0,
            is_hosted,
            work: 0,
            waived_below: 0,
            waived_until: 0,
        })
    }

    /// Counts a call that needs no plan: it runs inline and is not timed. False for any other.
    #[inline(always)]
    pub fn take_unplanned(&mut self, key: u64) -> bool {
        let Some(site) = self.sites.get(key).filter(|_| imposed_width().is_none()) else {
            return false;
        };
        let is_waived = site.cost() < self.trivial
            || site.steady_cost() < self.waived_below && self.work < self.waived_until;
        let is_taken = is_waived && !site.blocks() && !site.take_sample();
        if is_taken {
            self.work += site.cost();
        }
        is_taken
    }

    /// A `first_guess` other than zero stands for the cost of a site that has not been timed.
    #[inline(always)]
    pub fn plan(&mut self, key: u64, first_guess: Nanos, threads: usize, rivals: u32) -> Plan {
        let site = self.sites.get_or_insert(key);
        let processors =
            if self.work < self.saving_until { self.steady_processors } else { self.processors };
        let (most, is_barred) = (threads.min(processors), self.ledger.bars(self.work));
        let limit = self.crowding.limit(most, rivals, self.work);
        let is_crowded = limit < most;
        let room = if is_crowded { limit } else { processors };
        let limit = if self.is_hosted && is_barred { 1 } else { limit };
        let cost = [site.cost(), first_guess].into_iter().find(|&cost| cost != 0);
        let blocks = site.take_blocking_call();
        let with_visitors = (site.cost() / WORTH_VISITING).min(most as Nanos) as usize;
        let has_visitors = is_crowded
            && self.neighbour.may_be_host(self.work)
            && with_visitors > limit
            && !is_barred
            && !blocks;
        let on_trial = site.cost() >= self.trivial
            && !has_visitors
            && imposed_width().is_none()
            && site.is_settled()
            && limit > 1
            && self.widths.admit(key, site.steady_cost(), limit, self.work);
        let width = match cost {
            _ if blocks => threads,
            _ if has_visitors => with_visitors,
            None => limit,
            Some(cost) if cost < self.trivial => 1,
            Some(guess) if site.cost() == 0 => self.widths.of(guess, limit),
            Some(_) => self.widths.of(site.steady_cost(), limit),
        };
        let width = imposed_width().map_or(width, |width| width.min(threads));
        self.work +=
            if site.cost() == 0 { UNKNOWN_COST } else { site.cost() } >> (width / 2).max(1).ilog2();
        let least_planned = if limit == 1 { Nanos::MAX } else { self.widths.least_planned() };
        self.waived_below = least_planned.min(2 * WORTH_VISITING);
        self.waived_until = self.work + WAIVER;
        // Settled costs stand still during a trial, which measures against them.
        let timing = if on_trial {
            Some(Timing::Trial)
        } else {
            (!blocks && site.take_sample()).then_some(Timing::Sample)
        };
        let probes_sleep =
            timing == Some(Timing::Sample) && site.cost() >= WORTH_PROBING && width < threads;
        let to_beat = if self.is_hosted {
            (width > 1 && site.is_settled()).then(|| site.cost())
        } else {
            has_visitors.then(|| site.cost() / limit as Nanos)
        };
        let wants_census = self.neighbour.wants_census(is_crowded, self.work);
        Plan {
            width,
            room,
            probes_sleep,
            wants_census,
            is_learning: !site.is_settled(),
            cost,
            blocks,
            is_uneven: site.is_uneven,
            site: key,
            timing,
            to_beat,
        }
    }

    /// Whether slow threads may leave items to fast ones. Not soon after that was in vain, as it is
    /// each time if items wait for each other.
    #[inline(always)]
    pub fn may_defer(&mut self, vain_waits: u32) -> bool {
        if mem::replace(&mut self.vain_waits, vain_waits) != vain_waits {
            self.no_deferring.begin(self.work);
        }
        !self.no_deferring.lasts(self.work)
    }

    /// Does without spare threads for this much work.
    #[cold]
    pub fn save_for(&mut self, time: Nanos) {
        self.saving_until = self.work + time;
    }

    #[cold]
    pub fn note_census(&mut self, plan: &Plan, census: Census) {
        self.neighbour.record(census, plan.room, self.work);
    }

    /// Learns from a timed call, given the thread's usage at its start if that was probed.
    #[inline(never)]
    pub fn record(
        &mut self, plan: &Plan, time: Range<Nanos>, outcome: Outcome, usage: Option<Usage>,
    ) {
        // One sleep may be the caller's wait for a helper.
        let slept = usage
            .map(Usage::since)
            .map(|used| used.sleeps >= 2 && used.time < (time.end - time.start) / 2);
        self.learn(plan, time, outcome, slept);
    }

    fn learn(&mut self, plan: &Plan, time: Range<Nanos>, outcome: Outcome, slept: Option<bool>) {
        let took = time.end - time.start;
        let (busy, first_seats) = outcome.busy.unwrap_or((took, took));
        // On a host, not for a call that is plainly heavier than it was, nor for a small loss.
        let is_excused = |to_beat| {
            self.is_hosted && (first_seats > to_beat || (to_beat..to_beat + STALL).contains(&took))
        };
        if let Some(to_beat) = plan.to_beat.filter(|&to_beat| !is_excused(to_beat)) {
            self.ledger.enter(took, to_beat, self.work);
        }
        match plan.timing {
            None => return,
            Some(Timing::Trial) => return self.widths.record(time.start, time.end),
            Some(Timing::Sample) => {}
        }
        let site = self.sites.get_or_insert(plan.site);
        site.record(busy, plan.width - 1, time.end);
        let mean = busy / plan.width as Nanos;
        site.is_uneven = took > mean + mean / 4 + UNEVEN_BEYOND;
        if let Some(slept) = slept.filter(|_| outcome.rescued_by.is_none()) {
            site.note_blocking(slept);
        }
    }

    /// A watcher had to bring a call's threads up to `threads`.
    #[cold]
    pub fn note_rescue(&mut self, key: u64, threads: usize) {
        let site = self.sites.get_or_insert(key);
        site.note_rescue();
        site.note_blocking(threads > self.steady_processors);
    }
}

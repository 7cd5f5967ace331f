//! How many threads a call gets: its cost, learnt for each site, divided by the least work that
//! pays for a thread, learnt for the pool.

mod crowding;
mod grain;
mod hold;
mod ledger;
mod neighbour;
mod sites;
#[cfg(test)]
mod tests;
mod trial;

use crate::sys::census::Census;
use crate::sys::clock::{self, MICROSECOND, MILLISECOND, Nanos};
use crate::sys::memory::OutOfMemory;
use crate::sys::processors::imposed_width;
use crate::sys::thread::Usage;
use crowding::Crowding;
use grain::{Grain, TRIVIAL};
use ledger::Ledger;
use neighbour::Neighbour;
use sites::Sites;
use std::ops::Range;

/// Moving a claim to a far core costs about half of this.
const BITE: Nanos = MICROSECOND;
/// With less than this for each thread, a helper that looks for more only delays the call's end.
const WORTH_STEALING: Nanos = 4 * MICROSECOND;
/// The least and the most that a caller spins for a helper. Sleeping sooner would add a wake-up to
/// most calls; spinning longer keeps a helper that lost its processor from taking ours.
const PATIENCE: (Nanos, Nanos) = (50 * MICROSECOND, MILLISECOND);

/// What a call of unknown cost adds to the clock of work, so that this never stops.
const UNKNOWN_COST: Nanos = 10 * MICROSECOND;
/// A call whose items sleep takes at least this long, and asking costs about a hundredth of it.
const WORTH_PROBING: Nanos = 200 * MICROSECOND;

/// The least work for each thread that pays for waking a visitor and switching to it and back.
const WORTH_VISITING: Nanos = 16 * MICROSECOND;
/// On a host's loop, a call that loses less than this by sharing is for the grain to put right.
const STALL: Nanos = 100 * MICROSECOND;

#[repr(C)]
pub struct Planner {
    sites: Sites,
    grain: Grain,
    crowding: Crowding,
    neighbour: Neighbour,
    ledger: Ledger,
    processors: usize,
    /// Whether a call waits for every thread that it invites, as on a host's loop.
    is_hosted: bool,
    /// The cost of the calls so far: a clock that is free to read, and stands still in idle times.
    work: Nanos,
}

pub struct Plan {
    /// How many threads to invite, with the caller.
    pub width: usize,
    /// How many seats have a processor to themselves. Later ones only visit: see `serve.rs`.
    pub room: usize,
    /// Whether to find out if the items sleep, in which case more threads than processors pay.
    pub probes_sleep: bool,
    /// Whether to give the planner a census.
    pub wants_census: bool,
    /// The call's cost on one thread, if known.
    cost: Option<Nanos>,
    blocks: bool,
    site: u64,
    timing: Option<Timing>,
    /// For the ledger: how long the call would take without the threads that it judges.
    to_beat: Option<Nanos>,
}

/// Why a call is timed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Timing {
    Sample,
    Trial,
}

#[derive(Clone, Copy, Default)]
pub struct Outcome {
    /// The time that all threads worked, and that seat 0 did, if the call was shared and the plan
    /// asked.
    pub busy: Option<(Nanos, Nanos)>,
    /// How many threads took part in the end, if a watcher had to bring more.
    pub rescued_by: Option<usize>,
}

impl Plan {
    /// For a call that gets every thread whatever it costs, and so teaches nothing.
    pub fn for_all(threads: usize) -> Self {
        Self {
            width: threads,
            room: threads,
            probes_sleep: false,
            wants_census: false,
            cost: None,
            blocks: false,
            site: 0,
            timing: None,
            to_beat: None,
        }
    }

    /// Whether the site is new to the pool.
    pub fn is_first(&self) -> bool {
        self.cost.is_none()
    }

    pub fn is_timed(&self) -> bool {
        self.timing.is_some() || self.to_beat.is_some()
    }

    /// Whether each thread reports how long it worked.
    pub fn times_threads(&self) -> bool {
        self.is_sample() || self.to_beat.is_some()
    }

    fn is_sample(&self) -> bool {
        self.timing == Some(Timing::Sample)
    }

    /// How many of `items` are worth a claim of their own.
    #[inline]
    pub fn bite(&self, items: usize) -> usize {
        let bites = self.cost.map_or(items, |cost| (cost / BITE) as usize);
        (items / bites.max(1)).max(1)
    }

    #[inline]
    pub fn helpers_steal(&self) -> bool {
        self.cost.is_none_or(|cost| cost >= WORTH_STEALING * self.width as Nanos)
    }

    #[inline]
    pub fn patience(&self) -> Nanos {
        // With more threads than processors, a spinning caller holds up those that it waits for.
        if self.blocks { 0 } else { (self.cost.unwrap_or(0) / 4).clamp(PATIENCE.0, PATIENCE.1) }
    }
}

impl Planner {
    pub fn new(processors: usize, is_hosted: bool) -> Result<Self, OutOfMemory> {
        Ok(Self {
            sites: Sites::new()?,
            grain: Grain::new(),
            crowding: Crowding::default(),
            neighbour: Neighbour::default(),
            ledger: Ledger::new(),
            processors,
            is_hosted,
            work: 0,
        })
    }

    /// Counts a call that needs no plan: it runs inline and is not timed. False for any other.
    #[inline(always)]
    pub fn take_trivial(&mut self, key: u64) -> bool {
        imposed_width().is_none()
            && self
                .sites
                .get(key)
                .is_some_and(|site| site.cost() < TRIVIAL && !site.blocks() && !site.take_sample())
    }

    /// A `first_guess` other than zero stands for the cost of a site that has not been timed.
    #[inline(always)]
    pub fn plan(&mut self, key: u64, first_guess: Nanos, threads: usize, rivals: u32) -> Plan {
        let site = self.sites.get_or_insert(key);
        self.work += if site.cost() == 0 { UNKNOWN_COST } else { site.cost() };
        let (most, is_barred) = (threads.min(self.processors), self.ledger.bars(self.work));
        let limit = self.crowding.limit(most, rivals, self.work);
        let is_crowded = limit < most;
        let room = if is_crowded { limit } else { self.processors };
        let limit = if self.is_hosted && is_barred { 1 } else { limit };
        let cost = [site.cost(), first_guess].into_iter().find(|&cost| cost != 0);
        let blocks = site.take_blocking_call();
        let with_visitors = (site.cost() / WORTH_VISITING).min(most as Nanos) as usize;
        let has_visitors = is_crowded
            && self.neighbour.may_be_host(self.work)
            && with_visitors > limit
            && !is_barred
            && !blocks;
        let on_trial = site.cost() >= TRIVIAL
            && !has_visitors
            && imposed_width().is_none()
            && site.is_settled()
            && limit > 1
            && self.grain.admit(key, site.cost(), limit, self.work);
        let width = match cost {
            _ if blocks => threads,
            _ if has_visitors => with_visitors,
            None => limit,
            Some(cost) => grain::width(self.grain.level(), cost, limit),
        };
        let width = imposed_width().unwrap_or(width);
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
        Plan { width, room, probes_sleep, wants_census, cost, blocks, site: key, timing, to_beat }
    }

    #[cold]
    pub fn note_census(&mut self, plan: &Plan, census: Census) {
        self.neighbour.record(census, plan.room, self.work);
    }

    /// Learns from a timed call, given the clock and, if probed, the thread's usage at its start.
    #[inline(never)]
    pub fn record(&mut self, plan: &Plan, start: Nanos, outcome: Outcome, usage: Option<Usage>) {
        let end = clock::now().max(start);
        // One sleep may be the caller's wait for a helper.
        let slept =
            usage.map(Usage::since).map(|used| used.sleeps >= 2 && used.time < (end - start) / 2);
        self.learn(plan, start..end, outcome, slept);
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
            Some(Timing::Trial) => return self.grain.record(time.start, time.end),
            Some(Timing::Sample) => {}
        }
        let site = self.sites.get_or_insert(plan.site);
        site.record(busy, time.end);
        if let Some(slept) = slept.filter(|_| outcome.rescued_by.is_none()) {
            site.note_blocking(slept);
        }
    }

    /// A watcher had to bring a call's threads up to `threads`.
    #[cold]
    pub fn note_rescue(&mut self, key: u64, threads: usize) {
        let site = self.sites.get_or_insert(key);
        site.note_rescue();
        site.note_blocking(threads > self.processors);
    }
}

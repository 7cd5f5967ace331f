//! How many threads a call gets: its cost, learnt for each site, divided by the least work that
//! pays for a thread, learnt for the pool.

mod grain;
mod sites;

use crate::sys::clock::{self, MICROSECOND, MILLISECOND, Nanos};
use crate::sys::memory::OutOfMemory;
use grain::Grain;
use sites::{SiteIndex, Sites};

/// A claim costs about a hundredth of this, and moving one to another core about a quarter.
const BITE: Nanos = MICROSECOND / 2;
/// The least and the most that a caller spins for a helper. Sleeping sooner would add a wake-up to
/// most calls; spinning longer keeps a helper that lost its processor from taking ours.
const PATIENCE: (Nanos, Nanos) = (50 * MICROSECOND, MILLISECOND);

pub struct Planner {
    sites: Sites,
    grain: Grain,
}

pub struct Plan {
    /// How many threads to invite, with the caller.
    pub width: usize,
    pub timed: bool,
    /// The call's cost on one thread, if known.
    cost: Option<Nanos>,
    site: SiteIndex,
    processors: usize,
    purpose: Purpose,
}

/// Why a call is timed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Sample,
    Trial,
}

#[derive(Clone, Copy, Default)]
pub struct Outcome {
    /// The time that all threads worked, if the call was shared and timed.
    pub busy: Option<Nanos>,
    /// How many threads took part in the end, if a watcher had to bring more.
    pub rescued_by: Option<usize>,
}

impl Plan {
    /// How many of `items` are worth a claim of their own.
    #[inline]
    pub fn bite(&self, items: usize) -> usize {
        let bites = self.cost.map_or(items, |cost| (cost / BITE) as usize);
        (items / bites.max(1)).max(1)
    }

    #[inline]
    pub fn patience(&self) -> Nanos {
        (self.cost.unwrap_or(0) / 4).clamp(PATIENCE.0, PATIENCE.1)
    }
}

impl Planner {
    pub fn new() -> Result<Self, OutOfMemory> {
        Ok(Self { sites: Sites::new()?, grain: Grain::new() })
    }

    #[inline(always)]
    pub fn plan(&mut self, key: u64, threads: usize, processors: usize) -> Plan {
        let limit = threads.min(processors);
        let index = self.sites.find(key);
        let site = &mut self.sites[index];
        let cost = site.cost();
        let (width, on_trial) = match cost {
            _ if site.take_blocking_call() => (threads, false),
            None => (limit, false),
            Some(cost) => self.grain.width(key, cost, limit),
        };
        // Costs stand still during a trial, which measures against them.
        let timed = on_trial || site.take_sample();
        let purpose = if on_trial { Purpose::Trial } else { Purpose::Sample };
        Plan { width, timed, cost, site: index, processors, purpose }
    }

    /// `start` is when the call began, if the plan was timed.
    #[inline(always)]
    pub fn learn(&mut self, plan: &Plan, start: Option<Nanos>, outcome: Outcome) {
        if let Some(start) = start {
            self.record(plan, start, outcome.busy);
        }
        if let Some(threads) = outcome.rescued_by {
            self.sites[plan.site].note_rescue(threads > plan.processors);
        }
    }

    #[inline(never)]
    fn record(&mut self, plan: &Plan, start: Nanos, busy: Option<Nanos>) {
        let end = clock::now().max(start);
        match plan.purpose {
            Purpose::Sample => self.sites[plan.site].record(busy.unwrap_or(end - start), end),
            Purpose::Trial => self.grain.record(start, end),
        }
    }
}

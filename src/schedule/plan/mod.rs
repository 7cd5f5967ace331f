//! How many threads a call gets: its cost, learnt for each site, divided by the least work that
//! pays for a thread, learnt for the pool.

mod crowding;
mod grain;
mod sites;
mod trial;

use crate::sys::clock::{self, MICROSECOND, MILLISECOND, Nanos};
use crate::sys::memory::OutOfMemory;
use crowding::Crowding;
use grain::{Grain, TRIVIAL};
use sites::Sites;

/// Moving a claim to a far core costs about half of this.
const BITE: Nanos = MICROSECOND;
/// With less than this for each thread, a helper that looks for more only delays the call's end.
const WORTH_STEALING: Nanos = 4 * MICROSECOND;
/// The least and the most that a caller spins for a helper. Sleeping sooner would add a wake-up to
/// most calls; spinning longer keeps a helper that lost its processor from taking ours.
const PATIENCE: (Nanos, Nanos) = (50 * MICROSECOND, MILLISECOND);

/// What a call of unknown cost adds to the clock of work, so that this never stops.
const UNKNOWN_COST: Nanos = 10 * MICROSECOND;

#[repr(C)]
pub struct Planner {
    sites: Sites,
    grain: Grain,
    crowding: Crowding,
    /// The cost of the calls so far: a clock that is free to read, and stands still in idle times.
    work: Nanos,
}

pub struct Plan {
    /// How many threads to invite, with the caller.
    pub width: usize,
    pub timed: bool,
    /// The call's cost on one thread, if known.
    cost: Option<Nanos>,
    site: u64,
    purpose: Purpose,
}

/// Why a call is timed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Sample,
    Trial,
}

impl Plan {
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
        (self.cost.unwrap_or(0) / 4).clamp(PATIENCE.0, PATIENCE.1)
    }
}

impl Planner {
    pub fn new() -> Result<Self, OutOfMemory> {
        Ok(Self {
            sites: Sites::new()?,
            grain: Grain::new(),
            crowding: Crowding::default(),
            work: 0,
        })
    }

    /// Counts a call that needs no plan: it runs inline and is not timed. False for any other.
    #[inline(always)]
    pub fn take_trivial(&mut self, key: u64) -> bool {
        self.sites
            .get(key)
            .is_some_and(|site| site.cost() < TRIVIAL && !site.blocks() && !site.take_sample())
    }

    #[inline]
    pub fn plan(&mut self, key: u64, threads: usize, processors: usize, rivals: u32) -> Plan {
        let site = self.sites.get_or_insert(key);
        self.work += if site.cost() == 0 { UNKNOWN_COST } else { site.cost() };
        let limit = self.crowding.limit(threads.min(processors), rivals, self.work);
        let cost = Some(site.cost()).filter(|&cost| cost != 0);
        let blocks = site.take_blocking_call();
        let on_trial = site.cost() >= TRIVIAL
            && site.is_settled()
            && !blocks
            && limit > 1
            && self.grain.admit(key, site.cost(), limit, self.work);
        let width = match cost {
            _ if blocks => threads,
            None => limit,
            Some(cost) => grain::width(self.grain.level(), cost, limit),
        };
        // Settled costs stand still during a trial, which measures against them.
        let timed = on_trial || site.take_sample();
        let purpose = if on_trial { Purpose::Trial } else { Purpose::Sample };
        Plan { width, timed, cost, site: key, purpose }
    }

    /// Learns from a timed call. `busy` is how long all threads worked, if it was shared.
    #[inline(never)]
    pub fn record(&mut self, plan: &Plan, start: Nanos, busy: Option<Nanos>) {
        let end = clock::now().max(start);
        match plan.purpose {
            Purpose::Sample => {
                self.sites.get_or_insert(plan.site).record(busy.unwrap_or(end - start), end)
            }
            Purpose::Trial => self.grain.record(start, end),
        }
    }

    /// A watcher had to bring threads: more than there are processors, if `blocked`.
    pub fn note_rescue(&mut self, key: u64, blocked: bool) {
        self.sites.get_or_insert(key).note_rescue(blocked);
    }
}

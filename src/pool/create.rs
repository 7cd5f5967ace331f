//! Making a pool: its count, and all that its crews are made from.

use super::guarded::Guarded;
use super::{Core, Error, MAX_THREADS};
use crate::helpers::{Crew, Launcher, Recipe, Supply, WorkerOptions};
use crate::observe::{Kind, Meter, Profile};
use crate::schedule::{Controls, Lobby, Quota, SpinLimit};
use crate::sys::heritage::Heritage;
use crate::sys::memory::{try_arc, try_box};
use crate::sys::pinning::{Pinning, Places};
use crate::sys::sync::AtomicU32;
use crate::sys::{fork, processors};

/// What a pool is made with, beyond its count and its supply. Only own threads are pinned.
#[derive(Default)]
pub struct Setup<'a> {
    pub most_threads: Option<usize>,
    pub pinning: Option<&'a Pinning>,
    pub spin_limit: SpinLimit,
    pub workers: WorkerOptions,
    /// Only with own threads.
    pub caller_waits: bool,
    pub counters: bool,
}

impl Core {
    /// A `requested` count of zero means one thread for each processor.
    pub fn create(requested: usize, supply: Supply, setup: Setup) -> Result<Box<Self>, Error> {
        let Setup { most_threads, pinning, caller_waits, .. } = setup;
        let heritage = Heritage::of_this_thread();
        let quota = if requested == 0 { processors::quota() } else { processors::recent_quota() };
        let quota = Quota(quota?);
        let allowed = processors::allowed(heritage.affinity.as_ref()).min(quota.most_threads());
        let steady = allowed.min(quota.steady_threads());
        let (kind, most_supplied) = match &supply {
            Supply::Own if caller_waits => (Kind::Workers, usize::MAX),
            Supply::Own => (Kind::CallerAndWorkers, usize::MAX),
            Supply::Executor(executor) => (Kind::Executor, executor.threads() + 1),
            Supply::Loop(_) => (Kind::HostLoop, usize::MAX),
        };
        let wanted = if requested == 0 { steady } else { requested };
        let seats = wanted.min(most_supplied).min(most_threads.unwrap_or(usize::MAX));
        if seats > MAX_THREADS {
            return Err(Error::TooManyThreads);
        }
        fork::watch()?;
        let workers = usize::from(!caller_waits)..seats;
        let claim = |pinning| Places::claim(pinning, heritage.affinity.as_ref(), workers);
        let pinning = pinning.filter(|_| matches!(supply, Supply::Own));
        let places = pinning.map(claim).transpose()?.flatten();
        let processors = places.as_ref().map_or(allowed, |places| places.room().min(allowed));
        let profile = Profile { kind, threads: seats, processors: processors.min(steady) };
        let recipe = Recipe {
            seats,
            processors,
            quota,
            caller_waits,
            has_processor_to_spare: seats.min(processors) < steady,
            launcher: try_arc(Launcher { options: setup.workers, heritage, places })?,
            controls: try_arc(Controls::new(setup.spin_limit))?,
            meter: Meter::new(profile, setup.counters)?,
        };
        let mut core = try_box(Self {
            threads: AtomicU32::new(seats as u32),
            is_plain: !caller_waits && recipe.meter.is_none(),
            crew: Guarded::new(None),
            recipe,
            lobby: Lobby::new(),
        })?;
        let crew = Crew::new(core.id(), &core.recipe, supply)?;
        if crew.lacks_proxy(&core.recipe) {
            return Err(Error::ThreadRefused);
        }
        core.crew = Guarded::new(Some(crew));
        Ok(core)
    }
}

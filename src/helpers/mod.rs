//! Where helping threads come from.

mod executor;
mod host_loop;
mod workers;

pub use executor::{Executor, decline};
pub use host_loop::ForeignLoop;

use crate::schedule::{Call, Cores, HostLoop, Lobby, PoolId, Quota, Scheduler, Source};
use crate::sys::heritage::Heritage;
use crate::sys::memory::{OutOfMemory, try_box};
use crate::sys::pinning::Places;
use crate::sys::sync::{Arc, AtomicBool};
use crate::sys::{processors, topology};
use executor::Borrowed;
use workers::Workers;

/// Whose threads a pool uses.
pub enum Supply {
    Own,
    Executor(Executor),
    Loop(Box<dyn HostLoop>),
}

/// All that is needed to make a crew, or to make it again after a fork.
pub struct Recipe {
    pub seats: usize,
    /// The processors that own threads may use.
    pub processors: usize,
    pub quota: Quota,
    pub heritage: Heritage,
    pub places: Option<Arc<Places>>,
    /// Set if the pool was destroyed during a call, which then asks its executor for nothing more.
    pub forsaken: Arc<AtomicBool>,
}

/// A scheduler and its helpers.
#[repr(C)]
pub struct Crew {
    // Dropped first: that tells the workers to end, which are then joined.
    scheduler: Scheduler,
    helpers: Helpers,
}

enum Helpers {
    Own(Box<Workers>),
    Borrowed(Borrowed),
    Hosted(Box<dyn HostLoop>),
}

impl Crew {
    /// Starts no thread: each comes when a call first needs it.
    pub fn new(pool: PoolId, recipe: &Recipe, supply: Supply) -> Result<Self, OutOfMemory> {
        // Where a host's threads may run is the host's affair: our creator's mask says nothing.
        let (count, quota, mask) = match supply {
            Supply::Own => (recipe.processors, recipe.quota, recipe.heritage.affinity.as_ref()),
            Supply::Executor(_) | Supply::Loop(_) => (processors::online(), Quota::NONE, None),
        };
        // In a host's loop, a seat has another thread each time, and that may wait for the last.
        let is_hosted = matches!(supply, Supply::Loop(_));
        let are_unequal = recipe.seats > 1 && !is_hosted && topology::is_unequal(mask)?;
        let scheduler =
            Scheduler::new(pool, recipe.seats, Cores { count, quota, are_unequal }, is_hosted)?;
        let team = scheduler.team().clone();
        let helpers = match supply {
            Supply::Executor(executor) => {
                Helpers::Borrowed(Borrowed::new(team, executor, recipe.forsaken.clone())?)
            }
            Supply::Own => Helpers::Own(try_box(Workers::new(team, recipe)?)?),
            Supply::Loop(host) => Helpers::Hosted(host),
        };
        Ok(Self { scheduler, helpers })
    }

    #[inline(always)]
    pub fn run(&mut self, call: Call, threads: usize, lobby: &Lobby) {
        let source: &dyn Source = match &mut self.helpers {
            Helpers::Own(workers) => &**workers,
            Helpers::Borrowed(borrowed) => borrowed.for_call(call.flush),
            Helpers::Hosted(host) => {
                return self.scheduler.run_on_host(call, threads, &**host, lobby);
            }
        };
        self.scheduler.run(call, threads, source);
    }

    #[inline(always)]
    pub fn take_unplanned(&mut self, site: u64) -> bool {
        self.scheduler.take_unplanned(site)
    }

    /// For a caller that has slept until its turn.
    #[cold]
    pub fn welcome_caller(&self) {
        if matches!(self.helpers, Helpers::Own(_)) {
            self.scheduler.team().make_way_for_newcomer();
        }
    }

    pub fn executor(&self) -> Option<Executor> {
        match &self.helpers {
            Helpers::Own(_) | Helpers::Hosted(_) => None,
            Helpers::Borrowed(borrowed) => Some(borrowed.executor()),
        }
    }

    /// Idle helpers stop spinning; borrowed ones go back to their host.
    pub fn rest(&self) {
        match self.helpers {
            Helpers::Own(_) => self.scheduler.team().rest(),
            Helpers::Borrowed(_) => self.scheduler.team().dismiss(),
            Helpers::Hosted(_) => {}
        }
    }
}

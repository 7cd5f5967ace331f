//! Where helping threads come from.

mod executor;
mod host_loop;
mod launcher;
mod proxy;
mod workers;

pub use executor::{Executor, decline};
pub use host_loop::ForeignLoop;
pub use launcher::{Hook, Launcher, ThreadName, WorkerOptions};

use crate::observe::{Loop, Meter};
use crate::schedule::{
    Call, Controls, Cores, HostLoop, Lobby, PoolId, Quota, Scheduler, Source, Team,
};
use crate::sys::memory::{OutOfMemory, try_box};
use crate::sys::sync::Arc;
use crate::sys::{processors, topology};
use executor::Borrowed;
use proxy::Proxy;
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
    pub caller_waits: bool,
    /// Whether a processor is left when every seat works.
    pub has_processor_to_spare: bool,
    pub launcher: Arc<Launcher>,
    pub controls: Arc<Controls>,
    pub meter: Option<Meter>,
}

/// A scheduler and its helpers.
#[repr(C)]
pub struct Crew {
    // Dropped first: that tells the workers to end, which are then joined.
    scheduler: Scheduler,
    helpers: Helpers,
    proxy: Option<Proxy>,
}

enum Helpers {
    Own(Box<Workers>),
    Borrowed(Borrowed),
    Hosted(Box<dyn HostLoop>),
}

impl Crew {
    /// Starts no thread but the proxy: each other comes when a call first needs it.
    pub fn new(pool: PoolId, recipe: &Recipe, supply: Supply) -> Result<Self, OutOfMemory> {
        let heritage = &recipe.launcher.heritage;
        // Where a host's threads may run is the host's affair: our creator's mask says nothing.
        let (count, quota, mask) = match supply {
            Supply::Own => (recipe.processors, recipe.quota, heritage.affinity.as_ref()),
            Supply::Executor(_) | Supply::Loop(_) => (processors::online(), Quota::NONE, None),
        };
        // In a host's loop, a seat has another thread each time, and that may wait for the last.
        let is_hosted = matches!(supply, Supply::Loop(_));
        let are_unequal = recipe.seats > 1 && !is_hosted && topology::is_unequal(mask)?;
        let cores = Cores { count, quota, are_unequal };
        let account =
            recipe.meter.as_ref().map(|meter| meter.account().cloned().ok_or(OutOfMemory));
        let team =
            Team::new(pool, recipe.seats, cores, recipe.controls.clone(), account.transpose()?)?;
        let scheduler = Scheduler::new(team, is_hosted)?;
        let team = scheduler.team().clone();
        let helpers = match supply {
            Supply::Executor(executor) => Helpers::Borrowed(Borrowed::new(team, executor)?),
            Supply::Own => Helpers::Own(try_box(Workers::new(team, recipe)?)?),
            Supply::Loop(host) => Helpers::Hosted(host),
        };
        let mut crew = Self { scheduler, helpers, proxy: None };
        crew.start_proxy(recipe);
        Ok(crew)
    }

    pub fn lacks_proxy(&self, recipe: &Recipe) -> bool {
        recipe.caller_waits && self.proxy.is_none()
    }

    fn start_proxy(&mut self, recipe: &Recipe) {
        if self.lacks_proxy(recipe) {
            let team = self.scheduler.team();
            self.proxy = Proxy::start(&recipe.launcher, team, recipe.has_processor_to_spare);
        }
    }

    /// Runs `lead` on the thread of seat 0: the proxy, if the caller only waits. A forked child that
    /// is refused one has nobody but the caller.
    ///
    /// # Safety
    /// Another thread may run `lead`.
    pub unsafe fn on_first_seat(&mut self, recipe: &Recipe, lead: &mut dyn FnMut(&mut Self)) {
        self.start_proxy(recipe);
        let Some(mut proxy) = self.proxy.take() else { return lead(self) };
        // SAFETY: promised by our caller, and a crew is `Send`.
        unsafe { proxy.run(&mut || lead(self)) };
        self.proxy = Some(proxy);
    }

    /// Has `lead` make one call, and counts that for the loop that is `observed`.
    #[inline(always)]
    pub fn observe(&mut self, observed: Option<Loop>, lead: impl FnOnce(&mut Self)) {
        let start = self.scheduler.begin_observing(observed);
        lead(self);
        self.scheduler.end_observing(start);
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

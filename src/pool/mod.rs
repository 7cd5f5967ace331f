//! The pool that both faces share: one call at a time, its count, nesting and forks.

mod create;
mod detour;
mod error;
mod guarded;
mod identity;
mod run;
mod turn;

pub use create::Setup;
pub use error::Error;
pub use identity::Identity;
pub use run::{Flags, run};

use crate::helpers::{Crew, Executor, Recipe, Supply};
use crate::observe::{Account, Code, Meter};
use crate::schedule::{Call, Frame, Lobby, PoolId, SpinLimit, Work};
use crate::sys::clock::{self, MILLISECOND};
use crate::sys::float::Added;
use crate::sys::sync::{AtomicU32, Relaxed};
use guarded::Guarded;
use std::ptr;
use turn::Held;

/// The most threads that a pool can have.
pub const MAX_THREADS: usize = 4096;

/// How many milliseconds `destroy` waits for a call. It counts naps, whatever the clock does.
const DESTROY_PATIENCE: usize = 1000;

/// What a call asks for. It fits a register.
#[derive(Clone, Copy)]
struct Manner {
    dynamic: bool,
    rests: bool,
    flush: Added,
    first_guess: u32,
}

/// Always boxed: its address is its identity.
///
/// `repr(C)`, here and in the types down to the planner, keeps what a quick call reads in the first
/// cache line.
#[repr(C, align(64))]
pub struct Core {
    /// Relaxed throughout: a call reads it once, and any value that it has held is valid.
    threads: AtomicU32,
    /// If not, every call takes the detour.
    is_plain: bool,
    /// A forked child has none until a call needs one.
    crew: Guarded<Crew>,
    recipe: Recipe,
    lobby: Lobby,
}

impl Core {
    /// Waits for a call that holds the turn, then ends the threads.
    ///
    /// `exit` gets here through static destructors, and a call in progress may then never end: the
    /// exiting thread is in one of its tasks, or has something that they wait for. Such a pool is
    /// left to the end of the process.
    ///
    /// # Safety
    /// `core` came from the box that `create` returned. Any call on it that has not ended holds the
    /// turn, or is one that this thread is in.
    pub unsafe fn destroy(core: *mut Self) {
        // SAFETY: the pool is still alive.
        let pool = unsafe { &*core };
        if Frame::held(pool.id()).is_none() && pool.outwait_call() {
            // SAFETY: no call is in progress, and none will start.
            drop(unsafe { Box::from_raw(core) });
        } else {
            pool.recipe.controls.forsake();
        }
    }

    fn outwait_call(&self) -> bool {
        (0..DESTROY_PATIENCE).any(|_| {
            self.crew.is_unused() || {
                clock::sleep(MILLISECOND);
                false
            }
        })
    }

    pub fn threads(&self) -> usize {
        self.threads.load(Relaxed) as usize
    }

    /// Zero, or more than the pool was created with, restores that count. Returns the new one.
    pub fn set_threads(&self, requested: usize) -> usize {
        let seats = self.recipe.seats;
        let threads = if requested == 0 { seats } else { requested.min(seats) };
        // Between calls, so that no running task holds an id beyond the count.
        let store = || self.threads.store(threads as u32, Relaxed);
        if Frame::held(self.id()).is_some() {
            self.lobby.run_nested(self.id(), store);
        } else {
            self.crew.with(|| self.lobby.admit(store), |_, _| store());
        }
        threads
    }

    pub fn set_spin_limit(&self, limit: SpinLimit) {
        self.recipe.controls.set_spin_limit(limit);
    }

    /// `None` unless the pool is observed.
    pub fn account(&self) -> Option<&Account> {
        self.recipe.meter.as_ref().and_then(Meter::account).map(|account| &**account)
    }

    /// Whether anything changed. The old crew goes as it would with the pool.
    pub fn update_executor(&self, executor: Executor) -> bool {
        let update = |crew: &mut Option<Crew>, _| {
            let differs = crew.as_ref().and_then(Crew::executor).is_some_and(|old| old != executor);
            let new = differs
                .then(|| Crew::new(self.id(), &self.recipe, Supply::Executor(executor)).ok());
            new.flatten().map(|new| crew.replace(new)).is_some()
        };
        // Inside one of this pool's tasks, waiting for the call to end would hang.
        Frame::held(self.id()).is_none()
            && self.crew.with(|| self.lobby.admit(|| {}), update) == Some(true)
    }

    /// Never waits: while a call is in progress, its helpers are wanted.
    pub fn release_borrowed_threads(&self) {
        self.crew.try_with(|crew| {
            crew.iter().filter(|crew| crew.executor().is_some()).for_each(Crew::rest);
        });
    }

    /// Leave for a dynamic call to run on this thread at once, with the turn if it needs that.
    #[inline(always)]
    fn admit_inline(&self, site: u64) -> Option<Option<Held<'_>>> {
        if self.threads() == 1 {
            return Some(None);
        }
        let is_unplanned =
            |crew: &mut Option<Crew>| crew.as_mut().is_some_and(|crew| crew.take_unplanned(site));
        self.crew
            .try_with(is_unplanned)
            .and_then(|(is_unplanned, turn)| is_unplanned.then_some(Some(turn)))
    }

    /// Runs a call that no quick way takes. `nested_as` is the id that this thread holds already.
    #[inline(never)]
    fn call(
        &self, work: &dyn Work, site: u64, manner: Manner, cap: u16, nested_as: Option<usize>,
        code: Code,
    ) {
        if !self.is_plain {
            self.call_by_detour(work, site, manner, cap, nested_as, code);
        } else if let Some(thread) = nested_as {
            self.call_nested(work, thread, manner.rests);
        } else if self.threads() == 1 {
            self.rest_if(manner.rests);
            work.run_all(0);
        } else {
            self.in_turn(|| work.run_all(0), |crew| self.lead(crew, work, site, manner, cap));
        }
    }

    #[inline(never)]
    fn call_nested(&self, work: &dyn Work, thread: usize, rests: bool) {
        self.rest_if(rests);
        self.lobby.run_nested(self.id(), || work.run_all(thread));
    }

    /// Has `lead` make a call with the crew, or if that cannot be had, `alone` make it without.
    #[inline(always)]
    fn in_turn(&self, alone: impl Fn() + Copy, lead: impl FnOnce(&mut Crew)) {
        let bypass = move || self.lobby.admit(alone);
        self.crew.with(bypass, |crew, has_slept| {
            if crew.is_none() {
                self.replace_inherited(crew);
            }
            let Some(crew) = crew else { return alone() };
            if has_slept {
                crew.welcome_caller();
            }
            lead(crew);
        });
    }

    #[inline(always)]
    fn lead(&self, crew: &mut Crew, work: &dyn Work, site: u64, manner: Manner, cap: u16) {
        let Manner { dynamic, rests, flush, first_guess } = manner;
        // Wrapping: zero is no cap.
        match self.threads().min(usize::from(cap.wrapping_sub(1)) + 1) {
            1 => work.run_all(0),
            threads => {
                crew.run(Call { work, site, dynamic, first_guess, flush }, threads, &self.lobby)
            }
        }
        if rests {
            crew.rest();
        }
    }

    /// A forked child has none of a host's threads, so it uses its own. While memory is out, its
    /// calls run serially.
    #[cold]
    #[inline(never)]
    fn replace_inherited(&self, crew: &mut Option<Crew>) {
        *crew = Crew::new(self.id(), &self.recipe, Supply::Own).ok();
    }

    /// For a call that takes no turn. While another has it, the helpers are wanted.
    #[inline(always)]
    fn rest_if(&self, wanted: bool) {
        #[inline(never)]
        fn rest(core: &Core) {
            core.crew.try_with(|crew| crew.iter().for_each(Crew::rest));
        }

        if wanted {
            rest(self);
        }
    }

    #[inline(always)]
    fn id(&self) -> PoolId {
        PoolId(ptr::from_ref(self).addr())
    }
}

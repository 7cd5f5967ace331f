//! The pool that both faces share: one call at a time, its count, nesting and forks.

mod guarded;
mod identity;
mod run;
mod turn;

pub use identity::Identity;
pub use run::{Flags, run};

use crate::helpers::{Crew, Executor, Recipe, Supply};
use crate::schedule::{Call, Frame, Lobby, PoolId, Quota, Work};
use crate::sys::clock::{self, MILLISECOND};
use crate::sys::float::Added;
use crate::sys::fork;
use crate::sys::heritage::Heritage;
use crate::sys::memory::{OutOfMemory, try_arc, try_box};
use crate::sys::pinning::{Pinning, Places};
use crate::sys::processors;
use crate::sys::sync::{AtomicBool, AtomicUsize, Relaxed};
use guarded::Guarded;
use std::{error, fmt, ptr};
use turn::Held;

/// The most threads that a pool can have.
pub const MAX_THREADS: usize = 4096;

/// How many milliseconds `destroy` waits for a call. It counts naps, whatever the clock does.
const DESTROY_PATIENCE: usize = 1000;

/// Why a pool could not be created.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The count is above [`MAX_THREADS`].
    TooManyThreads,
    /// Memory ran out.
    OutOfMemory,
    /// The option `pin` makes no sense, or lists no processor that this thread may use.
    InvalidPin,
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooManyThreads => write!(out, "a pool can have at most {MAX_THREADS} threads"),
            Self::OutOfMemory => write!(out, "not enough memory for a thread pool"),
            Self::InvalidPin => write!(
                out,
                "pin takes off, cores or a list such as 4-7,9 with an allowed processor"
            ),
        }
    }
}

impl error::Error for Error {}

impl From<OutOfMemory> for Error {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}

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
    threads: AtomicUsize,
    /// A forked child has none until a call needs one.
    crew: Guarded<Crew>,
    recipe: Recipe,
    lobby: Lobby,
}

impl Core {
    /// A `requested` count of zero means one thread for each processor. Only own threads are pinned.
    pub fn create(requested: usize, supply: Supply, pinning: &Pinning) -> Result<Box<Self>, Error> {
        let heritage = Heritage::of_this_thread();
        let quota = if requested == 0 { processors::quota() } else { processors::recent_quota() };
        let quota = Quota(quota?);
        let processors = processors::allowed(heritage.affinity.as_ref()).min(quota.most_threads());
        let wanted =
            if requested == 0 { processors.min(quota.steady_threads()) } else { requested };
        let seats = match &supply {
            Supply::Executor(executor) => wanted.min(executor.threads() + 1),
            Supply::Own | Supply::Loop(_) => wanted,
        };
        if seats > MAX_THREADS {
            return Err(Error::TooManyThreads);
        }
        fork::watch()?;
        let forsaken = try_arc(AtomicBool::new(false))?;
        let workers = if matches!(supply, Supply::Own) { seats - 1 } else { 0 };
        let places = Places::claim(pinning, heritage.affinity.as_ref(), workers)?;
        let processors = places.as_ref().map_or(processors, |places| places.room().min(processors));
        let places = places.map(try_arc).transpose()?;
        let recipe = Recipe { seats, processors, quota, heritage, places, forsaken };
        let mut core = try_box(Self {
            threads: AtomicUsize::new(seats),
            crew: Guarded::new(None),
            recipe,
            lobby: Lobby::new(),
        })?;
        core.crew = Guarded::new(Some(Crew::new(core.id(), &core.recipe, supply)?));
        Ok(core)
    }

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
            // Relaxed: it carries no data.
            pool.recipe.forsaken.store(true, Relaxed);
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
        self.threads.load(Relaxed)
    }

    /// Zero, or more than the pool was created with, restores that count. Returns the new one.
    pub fn set_threads(&self, requested: usize) -> usize {
        let seats = self.recipe.seats;
        let threads = if requested == 0 { seats } else { requested.min(seats) };
        // Between calls, so that no running task holds an id beyond the count.
        let store = || self.threads.store(threads, Relaxed);
        if Frame::held(self.id()).is_some() {
            self.lobby.run_nested(self.id(), store);
        } else {
            self.crew.with(|| self.lobby.admit(store), |_, _| store());
        }
        threads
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

    /// Runs a call of more than one item. `nested_as` is the id that this thread holds already.
    #[inline(always)]
    fn call(&self, work: &dyn Work, site: u64, manner: Manner, cap: u16, nested_as: Option<usize>) {
        if let Some(thread) = nested_as {
            self.call_nested(work, thread, manner.rests);
        } else if self.threads() == 1 {
            self.rest_if(manner.rests);
            work.run_all(0);
        } else {
            self.call_in_turn(work, site, manner, cap);
        }
    }

    #[inline(never)]
    fn call_nested(&self, work: &dyn Work, thread: usize, rests: bool) {
        self.rest_if(rests);
        self.lobby.run_nested(self.id(), || work.run_all(thread));
    }

    #[inline(never)]
    fn call_in_turn(&self, work: &dyn Work, site: u64, manner: Manner, cap: u16) {
        let Manner { dynamic, rests, flush, first_guess } = manner;
        let bypass = move || self.lobby.admit(|| work.run_all(0));
        self.crew.with(bypass, |crew, has_slept| {
            if crew.is_none() {
                self.replace_inherited(crew);
            }
            let Some(crew) = crew else { return work.run_all(0) };
            if has_slept {
                crew.welcome_caller();
            }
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
        });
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

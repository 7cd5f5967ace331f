//! Threads borrowed from a host that queues tasks.
//!
//! One task is queued for each seat that waits for a thread, so a crew never has more in the host's
//! queue than it has seats. The host may run a task at once, late, after the pool is gone, or
//! never.

use crate::schedule::{Frame, Source, Team, Tenure, serve};
use crate::sys::fork;
use crate::sys::memory::{OutOfMemory, try_arc};
use crate::sys::sync::{Arc, AtomicBool, Mutex, Relaxed};
use std::ffi::{c_int, c_void};

type CountFn = unsafe extern "C-unwind" fn(*mut c_void) -> c_int;
type ScheduleFn = unsafe extern "C-unwind" fn(
    *mut c_void,
    *mut c_void,
    Option<unsafe extern "C" fn(*mut c_void)>,
);

/// A host's functions and their context.
#[derive(Clone, Copy)]
pub struct Executor {
    count: CountFn,
    schedule: ScheduleFn,
    context: *mut c_void,
}

// SAFETY: `new` requires that any thread may call the functions.
unsafe impl Send for Executor {}
// SAFETY: as above.
unsafe impl Sync for Executor {}

impl Executor {
    /// # Safety
    /// Any thread may call the functions with `context` for as long as a pool uses the executor,
    /// and `schedule` runs each task at most once.
    pub unsafe fn new(count: CountFn, schedule: ScheduleFn, context: *mut c_void) -> Self {
        Self { count, schedule, context }
    }

    pub fn threads(&self) -> usize {
        // SAFETY: promised to `new`.
        unsafe { (self.count)(self.context) }.try_into().unwrap_or(0)
    }
}

impl PartialEq for Executor {
    fn eq(&self, other: &Self) -> bool {
        let addresses = |of: &Self| (of.count as usize, of.schedule as usize, of.context);
        addresses(self) == addresses(other)
    }
}

/// All that a queued task keeps alive.
struct Ticket {
    /// Let go of when the pool does.
    team: Mutex<Option<Arc<Team>>>,
    /// In a forked child the team's threads are gone, and its job is the parent's.
    generation: u32,
}

pub struct Borrowed {
    executor: Executor,
    ticket: Arc<Ticket>,
    forsaken: Arc<AtomicBool>,
}

impl Borrowed {
    pub fn new(
        team: Arc<Team>, executor: Executor, forsaken: Arc<AtomicBool>,
    ) -> Result<Self, OutOfMemory> {
        let ticket = Ticket { team: Mutex::new(Some(team)), generation: fork::generation() };
        Ok(Self { executor, ticket: try_arc(ticket)?, forsaken })
    }

    pub fn executor(&self) -> Executor {
        self.executor
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        self.ticket.team.lock().take();
    }
}

impl Source for Borrowed {
    fn summon(&self, _seat: usize) -> bool {
        // Relaxed: it carries no data.
        if self.forsaken.load(Relaxed) {
            return false;
        }
        let ticket = Arc::into_raw(self.ticket.clone()).cast_mut().cast();
        // SAFETY: the executor is in use, since a call is in progress; `task` takes a ticket.
        unsafe { (self.executor.schedule)(self.executor.context, ticket, Some(task)) };
        true
    }
}

/// # Safety
/// `ticket` came from `summon`, and is used once.
unsafe extern "C" fn task(ticket: *mut c_void) {
    // SAFETY: `summon` gave up this reference.
    let ticket = unsafe { Arc::<Ticket>::from_raw(ticket.cast()) };
    if ticket.generation != fork::generation() {
        return;
    }
    let Some(team) = ticket.team.lock().clone() else { return };
    if Frame::is_inside_any() {
        // In a call on this pool, serving would make the thread wait for itself. In one on another,
        // our items' calls on that pool would count as nested, and take the id of a stranger.
        team.decline_seat();
    } else if let Some(seat) = team.take_any_seat() {
        serve(&team, seat, Tenure::Borrowed);
    }
}

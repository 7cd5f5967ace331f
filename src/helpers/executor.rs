//! Threads borrowed from a host that queues tasks.
//!
//! The host may run a task at once, late, after the pool is gone, or never. There are always as many
//! tasks on their way as seats that wait for a thread, so a crew never has more in the host's queue
//! than it has seats. Any task takes any seat, under the ticket's lock, so that none misses one.

use crate::schedule::{Frame, PoolId, Source, Team, Tenure, guarded, serve};
use crate::sys::float::Added;
use crate::sys::fork;
use crate::sys::memory::{OutOfMemory, try_arc};
use crate::sys::sync::{Arc, AtomicUsize, Mutex, Relaxed};
use std::ffi::{c_int, c_void};
use std::ptr;

/// A host whose queue is full for a moment may run our task on the spot, where it cannot serve.
const SUMMONS_ATTEMPTS: usize = 3;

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
    /// and `schedule` runs each task at most once. If it throws, it has not queued the task.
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
    /// Tasks that ran inside `schedule`, and have not been replaced yet. Relaxed: the thread that
    /// adds one looks next, and it does not matter which thread takes it.
    bounced: AtomicUsize,
}

impl Ticket {
    /// Names the frame that a thread is in while it calls `schedule`.
    fn id(&self) -> PoolId {
        PoolId(ptr::from_ref(self).addr())
    }

    fn take_seat(&self) -> Option<(Arc<Team>, usize)> {
        let lock = self.team.lock();
        let team = lock.as_ref()?;
        // In a call on this pool, serving would make the thread wait for itself. In one on another,
        // our items' calls on that pool would count as nested, and take the id of a stranger.
        if Frame::is_inside_any() {
            team.cancel_summons(None);
            return None;
        }
        team.take_any_seat().map(|seat| (team.clone(), seat))
    }

    fn take_bounced(&self) -> bool {
        self.bounced.try_update(Relaxed, Relaxed, |count| count.checked_sub(1)).is_ok()
    }
}

pub struct Borrowed {
    executor: Executor,
    ticket: Arc<Ticket>,
    /// Of the call in progress.
    flush: Added,
}

impl Borrowed {
    pub fn new(team: Arc<Team>, executor: Executor) -> Result<Self, OutOfMemory> {
        let ticket = Ticket {
            team: Mutex::new(Some(team)),
            generation: fork::generation(),
            bounced: AtomicUsize::new(0),
        };
        Ok(Self { executor, ticket: try_arc(ticket)?, flush: Added::default() })
    }

    #[inline(always)]
    pub fn for_call(&mut self, flush: Added) -> &Self {
        self.flush = flush;
        self
    }

    pub fn executor(&self) -> Executor {
        self.executor
    }

    /// False if the executor may not be called any more.
    fn schedule_task(&self, team: &Team) -> bool {
        if team.controls.is_forsaken() {
            return false;
        }
        let ticket = Arc::into_raw(self.ticket.clone()).cast_mut().cast();
        // SAFETY: the executor is in use, since a call is in progress; `task` takes a ticket.
        let schedule =
            || unsafe { (self.executor.schedule)(self.executor.context, ticket, Some(task)) };
        Frame::within(self.ticket.id(), 0, || self.flush.lifted(schedule));
        true
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        self.ticket.team.lock().take();
    }
}

impl Source for Borrowed {
    fn summon(&self, team: &Team, seat: usize) {
        let cancel = || {
            let _lock = self.ticket.team.lock();
            team.cancel_summons(Some(seat));
        };
        let on_throw = || {
            cancel();
            while self.ticket.take_bounced() {
                cancel();
            }
        };
        let mut attempts = 0..SUMMONS_ATTEMPTS;
        loop {
            if attempts.next().is_none() || !guarded(on_throw, || self.schedule_task(team)) {
                cancel();
            }
            if !self.ticket.take_bounced() {
                return;
            }
        }
    }
}

/// For a host that drops a task: has `run` run it where it cannot serve, so that the pool may ask
/// for another.
pub fn decline(run: impl FnOnce()) {
    Frame::within(PoolId(0), 0, run);
}

/// # Safety
/// `ticket` came from `schedule_task`, and is used once.
unsafe extern "C" fn task(ticket: *mut c_void) {
    // SAFETY: `schedule_task` gave up this reference.
    let ticket = unsafe { Arc::<Ticket>::from_raw(ticket.cast()) };
    if ticket.generation != fork::generation() {
        return;
    }
    if Frame::held(ticket.id()).is_some() {
        // Relaxed: see the field.
        ticket.bounced.fetch_add(1, Relaxed);
    } else if let Some((team, seat)) = ticket.take_seat() {
        serve(&team, seat, Tenure::Borrowed);
    }
}

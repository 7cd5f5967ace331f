//! Calls that cannot wait for a caller who is in a host's loop.
//!
//! While TBB or Rayon waits for its loop, it runs other tasks on that thread. Such a *stranger* may
//! call the pool, or wait for a thread that does. Neither call would ever get the turn, which is
//! held further up the stranger's stack. So each ends the caller's job instead, and then runs by
//! itself, under id 0 and this lock.

use super::hosted::Hosted;
use super::{Frame, PoolId};
use crate::sys::clock::{self, LONGEST_STEP, MILLISECOND, Nanos};
use crate::sys::fork;
use crate::sys::sync::Mutex;
use std::ptr;

/// A loop that has had no task of ours running for this long is stuck, and not just short of a
/// processor. A wrong verdict costs the rival its helpers.
const STUCK_AFTER: Nanos = 100 * MILLISECOND;

/// In place of an id, a lobby's frame says whether its thread waits in the host's loop.
const IN_HOST: usize = 1;
const IN_TASK: usize = 0;

pub struct Lobby {
    stay: Mutex<Option<Stay>>,
    /// In a forked child the lock may be held for good, and the job is the parent's.
    generation: u32,
}

struct Stay {
    /// A `Hosted`.
    job: *const (),
    /// When a rival last looked, and for how long rivals have found no task running.
    last_look: Option<Nanos>,
    idle: Nanos,
    is_stuck: bool,
}

// SAFETY: `Hosted` is `Sync`.
unsafe impl Send for Stay {}

/// Ends a stay when dropped, after any call that has been let in.
struct Leaving<'a>(&'a Lobby);

impl Drop for Leaving<'_> {
    fn drop(&mut self) {
        self.0.stay.lock().take();
    }
}

fn frame_id(pool: PoolId) -> PoolId {
    PoolId(pool.0 + 1)
}

/// For running items: the calls that they make are nested ones, and no strangers.
pub fn in_task<R>(pool: PoolId, action: impl FnOnce() -> R) -> R {
    Frame::within(frame_id(pool), IN_TASK, action)
}

impl Lobby {
    pub fn new() -> Self {
        Self { stay: Mutex::new(None), generation: fork::generation() }
    }

    /// For the caller, which holds the turn. `host_loop` is the host's loop for `job`.
    pub(super) fn stay(&self, pool: PoolId, job: &Hosted, host_loop: impl FnOnce()) {
        let job = ptr::from_ref(job).cast();
        *self.stay.lock() = Some(Stay { job, last_look: None, idle: 0, is_stuck: false });
        let _leaving = Leaving(self);
        Frame::within(frame_id(pool), IN_HOST, host_loop);
    }

    /// For a thread that is in a call on `pool` already: runs `action` at once in one of its tasks,
    /// and between calls for a stranger, whose frame has id 0.
    pub fn run_nested(&self, pool: PoolId, action: impl FnOnce()) {
        if Frame::held(frame_id(pool)) != Some(IN_HOST) {
            return action();
        }
        let mut lock = self.stay.lock();
        lock.iter_mut().for_each(Stay::end_job);
        in_task(pool, action);
    }

    /// For a rival that waits for the turn: runs `action` between calls if the holder is stuck.
    pub fn admit(&self, action: impl FnOnce()) -> bool {
        if self.generation != fork::generation() {
            return false;
        }
        let mut lock = self.stay.lock();
        if !lock.as_mut().is_some_and(Stay::seems_stuck) {
            return false;
        }
        lock.iter_mut().for_each(Stay::end_job);
        action();
        true
    }
}

impl Stay {
    fn job(&self) -> &Hosted<'_> {
        // SAFETY: the caller ends its stay, under the lock, before its job.
        unsafe { &*self.job.cast() }
    }

    fn seems_stuck(&mut self) -> bool {
        let now = clock::now();
        let step = self.last_look.replace(now).map_or(0, |last| now.wrapping_sub(last));
        self.idle = if self.job().is_attended() { 0 } else { self.idle + step.min(LONGEST_STEP) };
        self.is_stuck || self.idle >= STUCK_AFTER
    }

    fn end_job(&mut self) {
        if !self.is_stuck {
            self.job().finish_for_another();
            self.is_stuck = true;
        }
    }
}

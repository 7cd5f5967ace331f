//! What a worker takes from the thread that created its pool, whichever thread starts it later.

use super::affinity::Affinity;
use super::pinning;
use std::cell::Cell;
use std::{mem, ptr};

thread_local! {
    /// On a worker: the signals that its creator blocked.
    static CREATORS_MASK: Cell<Option<libc::sigset_t>> = const { Cell::new(None) };
}

#[derive(Clone, Copy)]
pub struct Heritage {
    pub affinity: Option<Affinity>,
    priority: Priority,
    signal_mask: libc::sigset_t,
}

impl Heritage {
    pub fn of_this_thread() -> Self {
        Self {
            affinity: pinning::allowed(),
            priority: Priority::of_this_thread().inherited(),
            signal_mask: CREATORS_MASK.get().unwrap_or_else(signal_mask),
        }
    }

    pub fn apply_to_this_thread(&self) {
        self.affinity.as_ref().inspect(|mask| mask.apply_to_this_thread());
        self.priority.apply_to_this_thread();
        CREATORS_MASK.set(Some(self.signal_mask));
    }
}

/// For a forked child. If it was forked on a worker, it would otherwise ignore `SIGTERM`.
pub(super) fn unblock_signals() {
    if let Some(mask) = CREATORS_MASK.take() {
        // SAFETY: the mask is initialised.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &mask, ptr::null_mut()) };
    }
}

fn signal_mask() -> libc::sigset_t {
    // SAFETY: a set is plain integers, and without a new one the call only reads the mask.
    unsafe {
        let mut mask = mem::zeroed();
        libc::pthread_sigmask(libc::SIG_BLOCK, ptr::null(), &mut mask);
        mask
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Priority {
    policy: libc::c_int,
    real_time: libc::c_int,
    nice: libc::c_int,
}

impl Priority {
    fn of_this_thread() -> Self {
        // SAFETY: `parameters` is plain integers. On Linux, process 0 means this thread.
        unsafe {
            let mut parameters: libc::sched_param = mem::zeroed();
            let policy = libc::sched_getscheduler(0);
            if policy != libc::SCHED_NORMAL {
                libc::sched_getparam(0, &mut parameters);
            }
            let nice = libc::getpriority(libc::PRIO_PROCESS, 0);
            Self { policy, real_time: parameters.sched_priority, nice }
        }
    }

    /// What the kernel would give to a thread that one of this priority starts.
    fn inherited(self) -> Self {
        match self.policy & !libc::SCHED_RESET_ON_FORK {
            policy if policy == self.policy || self.policy < 0 => self,
            policy @ (libc::SCHED_NORMAL | libc::SCHED_BATCH | libc::SCHED_IDLE) => {
                Self { policy, real_time: 0, nice: self.nice.max(0) }
            }
            _ => Self { policy: libc::SCHED_NORMAL, real_time: 0, nice: 0 },
        }
    }

    /// As far as the system allows: raising a priority may take a privilege.
    fn apply_to_this_thread(self) {
        // Compared first, because some sandboxes forbid the setters. A policy of -1 is unknown.
        if self.policy >= 0 && self != Self::of_this_thread() {
            // SAFETY: as in `of_this_thread`.
            unsafe {
                let mut parameters: libc::sched_param = mem::zeroed();
                parameters.sched_priority = self.real_time;
                libc::setpriority(libc::PRIO_PROCESS, 0, self.nice);
                libc::sched_setscheduler(0, self.policy, &parameters);
            }
        }
    }
}

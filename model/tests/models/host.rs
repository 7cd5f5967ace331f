//! A host that queues tasks.

use pthreadpool_model::helpers::Executor;
use pthreadpool_model::sys::thread::Thread;
use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};
use std::{panic, ptr};

/// Each task gets a new thread, so a seat passes from one thread to another. But the task with one
/// number, counting from 1, may be treated otherwise.
#[derive(Clone, Copy)]
pub enum Manner {
    Threads,
    RunsInline(usize),
    Throws(usize),
}

/// Joins its threads when dropped.
pub struct Host {
    manner: Manner,
    tasks: Cell<usize>,
    is_closed: Cell<bool>,
    threads: RefCell<Vec<Thread>>,
}

impl Host {
    pub fn new(manner: Manner) -> Self {
        Self { manner, tasks: 0.into(), is_closed: false.into(), threads: RefCell::default() }
    }

    pub fn executor(&self) -> Executor {
        // SAFETY: loom runs all its threads on one real thread, and `close` marks the end of use.
        unsafe { Executor::new(count, schedule, ptr::from_ref(self).cast_mut().cast()) }
    }

    /// From now on, scheduling a task is a failure.
    pub fn close(&self) {
        self.is_closed.set(true);
    }
}

extern "C-unwind" fn count(_host: *mut c_void) -> c_int {
    3
}

unsafe extern "C-unwind" fn schedule(
    host: *mut c_void, context: *mut c_void, task: Option<unsafe extern "C" fn(*mut c_void)>,
) {
    // SAFETY: every model keeps its hosts until its pool is gone.
    let host = unsafe { &*host.cast::<Host>() };
    assert!(!host.is_closed.get(), "calls an executor that it has given up");
    // SAFETY: the task runs once.
    let run = move || unsafe { task.unwrap()(context) };
    host.tasks.update(|tasks| tasks + 1);
    match host.manner {
        Manner::RunsInline(number) if number == host.tasks.get() => run(),
        Manner::Throws(number) if number == host.tasks.get() => panic::resume_unwind(Box::new(())),
        _ => {
            let thread = Thread::spawn(0, run);
            host.threads.borrow_mut().extend(thread);
        }
    }
}

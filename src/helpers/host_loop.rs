//! A host's blocking loop, as C passes it.

use crate::schedule::HostLoop;
use std::ffi::c_void;
use std::ptr;

type LoopFn = unsafe extern "C-unwind" fn(
    *mut c_void,
    usize,
    Option<unsafe extern "C" fn(*mut c_void, usize)>,
    *mut c_void,
);

/// A host's function and its context.
pub struct ForeignLoop {
    run: LoopFn,
    context: *mut c_void,
}

// SAFETY: `new` requires that any caller of the pool may call the function.
unsafe impl Send for ForeignLoop {}

impl ForeignLoop {
    /// # Safety
    /// Any thread that calls the pool may call `run` with `context`. No call of the task that it is
    /// given outlasts it.
    pub unsafe fn new(run: LoopFn, context: *mut c_void) -> Self {
        Self { run, context }
    }
}

impl HostLoop for ForeignLoop {
    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        /// Not `C-unwind`: an exception must not reach a host that may not expect one.
        unsafe extern "C" fn call(task: *mut c_void, index: usize) {
            // SAFETY: it points to `run`'s argument, which outlasts the host's loop.
            unsafe { (*task.cast::<&(dyn Fn(usize) + Sync)>())(index) };
        }

        let task = ptr::from_ref(&task).cast_mut().cast();
        // SAFETY: promised to `new`.
        unsafe { (self.run)(self.context, count, Some(call), task) };
    }
}

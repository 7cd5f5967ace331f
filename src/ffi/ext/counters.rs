//! Reading a pool's counters.

use crate::ffi::dispatch::{core, without_unwinding};
use crate::ffi::types::pthreadpool_t;
use crate::observe::Counters;
use crate::pool::Core;
use std::ffi::{c_char, c_void};
use std::ptr;

/// Fills `counters`, of `size` bytes, with what the pool has done so far. Fields that this version
/// lacks become zero. Any thread may call this at any time; a loop counts once it has ended.
///
/// Returns false, and gives zeros, unless `PTHREADPOOL_OPTION_COUNTERS`, `PTHREADPOOL_REPORT` or
/// `PTHREADPOOL_TRACE` has the pool count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pthreadpool_get_counters(
    threadpool: pthreadpool_t, counters: *mut Counters, size: usize,
) -> bool {
    if counters.is_null() {
        return false;
    }
    // SAFETY: the C caller's promise.
    let total = unsafe { core(threadpool) }.and_then(Core::account).map(|account| account.total());
    // SAFETY: the C caller's struct has `size` bytes, and ours is not read beyond its end.
    unsafe {
        counters.cast::<u8>().write_bytes(0, size);
        if let Some(total) = &total {
            let known = size.min(size_of::<Counters>());
            ptr::copy_nonoverlapping(ptr::from_ref(total).cast::<u8>(), counters.cast(), known);
        }
    }
    total.is_some()
}

/// Takes one loop's figures, which last until it returns. `task` is the function's symbol, or else its
/// module and offset. `shape` has the ranges, each tiled one over its tile: "96/32 x 784/7".
pub type pthreadpool_loop_visitor_t = Option<
    unsafe extern "C-unwind" fn(
        context: *mut c_void,
        task: *const c_char,
        shape: *const c_char,
        counters: *const Counters,
    ),
>;

/// Calls `visitor` for each loop that the pool has run, in the order in which the process first ran
/// them. A loop is one task over one shape. This reads symbols from files, so it is slow.
///
/// Returns false if the pool does not count.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_visit_loop_counters(
    threadpool: pthreadpool_t, visitor: pthreadpool_loop_visitor_t, context: *mut c_void,
) -> bool {
    // SAFETY: the C caller's promise.
    let account = unsafe { core(threadpool) }.and_then(Core::account);
    let Some((account, visitor)) = account.zip(visitor) else { return false };
    let mut visit = |task: String, shape: String, counters| {
        let (task, shape) = (task + "\0", shape + "\0");
        // SAFETY: the C caller's promise.
        unsafe { visitor(context, task.as_ptr().cast(), shape.as_ptr().cast(), &counters) };
    };
    without_unwinding(|| account.visit_loops(&mut visit));
    true
}

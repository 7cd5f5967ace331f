//! What other implementations of pthreadpool lack.

use super::pools::{create, fail_with};
use super::types::{pthreadpool_t, pthreadpool_task_1d_tile_1d_dynamic_t};
use crate::helpers::{ForeignLoop, Supply};
use crate::settings::{create_on_host, create_pool};
use crate::sys::memory::try_box;
use std::ffi::{CStr, c_char, c_void};
use std::slice;

/// Returns this library's version, such as "1.2.3". The string is static.
///
/// No other implementation has this function, so looking it up with `dlsym` tells whether a
/// preload took effect.
#[unsafe(no_mangle)]
pub extern "C" fn pthreadpool_get_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The options of a pool. Zero a whole struct, set `size`, and then the options that you want.
/// Later versions add fields at the end, for which zero means the default.
#[repr(C)]
pub struct pthreadpool_options {
    /// `sizeof(struct pthreadpool_options)`.
    pub size: usize,
    /// The count, with the caller. 0 means the processors.
    pub threads_count: usize,
    /// Pins the workers: "off"; "cores", for one on each core, fastest first, before any core gets a
    /// second; or a list of processors such as "4-7,9". The caller is never pinned. A pinned pool has
    /// its own threads, whatever `PTHREADPOOL_HOST` says. NULL or "" leaves it to `PTHREADPOOL_PIN`.
    pub pin: *const c_char,
}

/// `pthreadpool_create` with options, which win over the environment and are not kept. NULL means
/// the defaults.
///
/// Also fails with `EINVAL` if `size` is too small, a field that this version lacks is not zero, or
/// `pin` makes no sense or lists no processor that this thread may use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pthreadpool_create_with_options(
    options: *const pthreadpool_options,
) -> pthreadpool_t {
    if options.is_null() {
        return create(|| create_pool(0, b""));
    }
    // SAFETY: the C caller's struct begins with its size.
    let bytes = unsafe { slice::from_raw_parts(options.cast::<u8>(), (*options).size) };
    let unknown = bytes.get(size_of::<pthreadpool_options>()..);
    if unknown.is_none_or(|unknown| unknown.iter().any(|&byte| byte != 0)) {
        return fail_with(libc::EINVAL);
    }
    // SAFETY: it is as large as ours.
    let &pthreadpool_options { threads_count, pin, .. } = unsafe { &*options };
    // SAFETY: the C caller's promise.
    let pin = if pin.is_null() { c"" } else { unsafe { CStr::from_ptr(pin) } };
    create(|| create_pool(threads_count, pin.to_bytes()))
}

/// A host's blocking loop. It calls `task(context, index)` once for each index below `count`, on
/// any threads and in any order, and returns after the last.
///
/// Only the thread that called the pool calls it. If it fails, it may return or throw without
/// starting some of the tasks. After a return, that thread does their work.
pub type pthreadpool_host_loop_t = Option<
    unsafe extern "C-unwind" fn(
        host_context: *mut c_void,
        count: usize,
        task: Option<unsafe extern "C" fn(context: *mut c_void, index: usize)>,
        context: *mut c_void,
    ),
>;

/// Creates a pool that starts no thread, and runs on those of `loop`. It asks for at most
/// `threads_count` tasks (0 means the processors), and balances the items among them itself.
///
/// A call that is too small to share skips the host, unless it is a non-dynamic one of exactly as
/// many items as the count. Other items must not wait for each other. An exception that leaves a
/// task inside the host's loop ends the process.
///
/// Fails as `pthreadpool_create` does, and with `EINVAL` if `loop` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pthreadpool_create_hosted(
    r#loop: pthreadpool_host_loop_t, host_context: *mut c_void, threads_count: usize,
) -> pthreadpool_t {
    let Some(run) = r#loop else { return fail_with(libc::EINVAL) };
    // SAFETY: the C caller's promise.
    let host = unsafe { ForeignLoop::new(run, host_context) };
    create(|| create_on_host(threads_count, Supply::Loop(try_box(host)?)))
}

/// `pthreadpool_parallelize_1d_tile_1d_dynamic`, with a guess of how many nanoseconds the whole
/// range takes on one thread.
///
/// The guess decides how many threads the first call gets. What the pool then measures takes its
/// place, for all calls with this function and about this range and guess.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_1d_tile_1d_dynamic_with_cost(
    threadpool: pthreadpool_t, function: pthreadpool_task_1d_tile_1d_dynamic_t,
    context: *mut c_void, range: usize, tile: usize, nanoseconds: u64, flags: u32,
) {
    parallelize!(
        @ true Some(nanoseconds),
        (threadpool, function, context, flags),
        [range],
        [tile],
        |_, [i], [size]| (i, size)
    );
}

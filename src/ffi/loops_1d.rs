//! Loops over one dimension.

use super::dispatch::WithWideId;
use super::types::*;
use std::ffi::c_void;

/// Calls `function(context, i)` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_1d(
    threadpool: pthreadpool_t, function: pthreadpool_task_1d_t, context: *mut c_void, range: usize,
    flags: u32,
) {
    parallelize!(fixed(threadpool, function, context, flags), [range], [], |_, [i], _| (i));
}

/// Calls `function(context, thread, i)` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_1d_with_thread(
    threadpool: pthreadpool_t, function: pthreadpool_task_1d_with_thread_t, context: *mut c_void,
    range: usize, flags: u32,
) {
    parallelize!(fixed(threadpool, function, context, flags), [range], [], |thread, [i], _| (
        thread, i
    ));
}

/// Calls `function(context, uarch_index, i)` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_1d_with_uarch(
    threadpool: pthreadpool_t, function: pthreadpool_task_1d_with_id_t, context: *mut c_void,
    default_uarch_index: u32, max_uarch_index: u32, range: usize, flags: u32,
) {
    let (uarch, _scope) = begin_uarch!(function, default_uarch_index, max_uarch_index);
    parallelize!(fixed(threadpool, function, context, flags), [range], [], |_, [i], _| (
        uarch.index(),
        i
    ));
}

/// Calls `function(context, i, size)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_1d_tile_1d(
    threadpool: pthreadpool_t, function: pthreadpool_task_1d_tile_1d_t, context: *mut c_void,
    range: usize, tile: usize, flags: u32,
) {
    parallelize!(fixed(threadpool, function, context, flags), [range], [tile], |_, [i], [size]| (
        i, size
    ));
}

/// Calls `function(context, i, size)` for each run of tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_1d_tile_1d_dynamic(
    threadpool: pthreadpool_t, function: pthreadpool_task_1d_tile_1d_dynamic_t,
    context: *mut c_void, range: usize, tile: usize, flags: u32,
) {
    parallelize!(
        dynamic(threadpool, function, context, flags),
        [range],
        [tile],
        |_, [i], [size]| (i, size)
    );
}

/// Calls `function(context, thread, i, size)` for each run of tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_1d_tile_1d_dynamic_with_thread(
    threadpool: pthreadpool_t, function: pthreadpool_task_1d_tile_1d_dynamic_with_id_t,
    context: *mut c_void, range: usize, tile: usize, flags: u32,
) {
    parallelize!(
        dynamic(threadpool, function.with_wide_id(), context, flags),
        [range],
        [tile],
        |thread, [i], [size]| (thread, i, size)
    );
}

/// Calls `function(context, uarch_index, thread, i, size)` for each run of tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_1d_tile_1d_dynamic_with_uarch_with_thread(
    threadpool: pthreadpool_t, function: pthreadpool_task_1d_tile_1d_dynamic_with_id_with_thread_t,
    context: *mut c_void, default_uarch_index: u32, max_uarch_index: u32, range: usize,
    tile: usize, flags: u32,
) {
    let (uarch, _scope) = begin_uarch!(function, default_uarch_index, max_uarch_index);
    parallelize!(
        dynamic(threadpool, function, context, flags),
        [range],
        [tile],
        |thread, [i], [size]| (uarch.index(), thread, i, size)
    );
}

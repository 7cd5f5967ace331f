//! Loops over two dimensions.

use super::dispatch::WithWideId;
use super::types::*;
use std::ffi::c_void;

/// Calls `function(context, i, j)` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_2d(
    threadpool: pthreadpool_t, function: pthreadpool_task_2d_t, context: *mut c_void,
    range_i: usize, range_j: usize, flags: u32,
) {
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j],
        [],
        |_, [i, j], _| (i, j)
    );
}

/// Calls `function(context, thread, i, j)` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_2d_with_thread(
    threadpool: pthreadpool_t, function: pthreadpool_task_2d_with_thread_t, context: *mut c_void,
    range_i: usize, range_j: usize, flags: u32,
) {
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j],
        [],
        |thread, [i, j], _| (thread, i, j)
    );
}

/// Calls `function(context, i, j, size_j)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_2d_tile_1d(
    threadpool: pthreadpool_t, function: pthreadpool_task_2d_tile_1d_t, context: *mut c_void,
    range_i: usize, range_j: usize, tile_j: usize, flags: u32,
) {
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j],
        [tile_j],
        |_, [i, j], [.., size_j]| (i, j, size_j)
    );
}

/// Calls `function(context, uarch_index, i, j, size_j)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_2d_tile_1d_with_uarch(
    threadpool: pthreadpool_t, function: pthreadpool_task_2d_tile_1d_with_id_t,
    context: *mut c_void, default_uarch_index: u32, max_uarch_index: u32, range_i: usize,
    range_j: usize, tile_j: usize, flags: u32,
) {
    let (uarch, _scope) = begin_uarch!(function, default_uarch_index, max_uarch_index);
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j],
        [tile_j],
        |_, [i, j], [.., size_j]| (uarch.index(), i, j, size_j)
    );
}

/// Calls `function(context, uarch_index, thread, i, j, size_j)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_2d_tile_1d_with_uarch_with_thread(
    threadpool: pthreadpool_t, function: pthreadpool_task_2d_tile_1d_with_id_with_thread_t,
    context: *mut c_void, default_uarch_index: u32, max_uarch_index: u32, range_i: usize,
    range_j: usize, tile_j: usize, flags: u32,
) {
    let (uarch, _scope) = begin_uarch!(function, default_uarch_index, max_uarch_index);
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j],
        [tile_j],
        |thread, [i, j], [.., size_j]| (uarch.index(), thread, i, j, size_j)
    );
}

/// Calls `function(context, i, j, size_j)` for each run of tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_2d_tile_1d_dynamic(
    threadpool: pthreadpool_t, function: pthreadpool_task_2d_tile_1d_dynamic_t,
    context: *mut c_void, range_i: usize, range_j: usize, tile_j: usize, flags: u32,
) {
    parallelize!(
        dynamic(threadpool, function, context, flags),
        [range_i, range_j],
        [tile_j],
        |_, [i, j], [.., size_j]| (i, j, size_j)
    );
}

/// Calls `function(context, thread, i, j, size_j)` for each run of tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_2d_tile_1d_dynamic_with_thread(
    threadpool: pthreadpool_t, function: pthreadpool_task_2d_tile_1d_dynamic_with_id_t,
    context: *mut c_void, range_i: usize, range_j: usize, tile_j: usize, flags: u32,
) {
    parallelize!(
        dynamic(threadpool, function.with_wide_id(), context, flags),
        [range_i, range_j],
        [tile_j],
        |thread, [i, j], [.., size_j]| (thread, i, j, size_j)
    );
}

/// Calls `function(context, uarch_index, thread, i, j, size_j)` for each run of tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_2d_tile_1d_dynamic_with_uarch_with_thread(
    threadpool: pthreadpool_t, function: pthreadpool_task_2d_tile_1d_dynamic_with_id_with_thread_t,
    context: *mut c_void, default_uarch_index: u32, max_uarch_index: u32, range_i: usize,
    range_j: usize, tile_j: usize, flags: u32,
) {
    let (uarch, _scope) = begin_uarch!(function, default_uarch_index, max_uarch_index);
    parallelize!(
        dynamic(threadpool, function, context, flags),
        [range_i, range_j],
        [tile_j],
        |thread, [i, j], [.., size_j]| (uarch.index(), thread, i, j, size_j)
    );
}

/// Calls `function(context, i, j, size_i, size_j)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_2d_tile_2d(
    threadpool: pthreadpool_t, function: pthreadpool_task_2d_tile_2d_t, context: *mut c_void,
    range_i: usize, range_j: usize, tile_i: usize, tile_j: usize, flags: u32,
) {
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j],
        [tile_i, tile_j],
        |_, [i, j], [size_i, size_j]| (i, j, size_i, size_j)
    );
}

/// Calls `function(context, i, j, size_i, size_j)` for each run of tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_2d_tile_2d_dynamic(
    threadpool: pthreadpool_t, function: pthreadpool_task_2d_tile_2d_dynamic_t,
    context: *mut c_void, range_i: usize, range_j: usize, tile_i: usize, tile_j: usize, flags: u32,
) {
    parallelize!(
        dynamic(threadpool, function, context, flags),
        [range_i, range_j],
        [tile_i, tile_j],
        |_, [i, j], [size_i, size_j]| (i, j, size_i, size_j)
    );
}

/// Calls `function(context, uarch_index, i, j, size_i, size_j)` for each run of tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_2d_tile_2d_dynamic_with_uarch(
    threadpool: pthreadpool_t, function: pthreadpool_task_2d_tile_2d_dynamic_with_id_t,
    context: *mut c_void, default_uarch_index: u32, max_uarch_index: u32, range_i: usize,
    range_j: usize, tile_i: usize, tile_j: usize, flags: u32,
) {
    let (uarch, _scope) = begin_uarch!(function, default_uarch_index, max_uarch_index);
    parallelize!(
        dynamic(threadpool, function, context, flags),
        [range_i, range_j],
        [tile_i, tile_j],
        |_, [i, j], [size_i, size_j]| (uarch.index(), i, j, size_i, size_j)
    );
}

/// Calls `function(context, thread, i, j, size_i, size_j)` for each run of tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_2d_tile_2d_dynamic_with_thread(
    threadpool: pthreadpool_t, function: pthreadpool_task_2d_tile_2d_dynamic_with_id_t,
    context: *mut c_void, range_i: usize, range_j: usize, tile_i: usize, tile_j: usize, flags: u32,
) {
    parallelize!(
        dynamic(threadpool, function.with_wide_id(), context, flags),
        [range_i, range_j],
        [tile_i, tile_j],
        |thread, [i, j], [size_i, size_j]| (thread, i, j, size_i, size_j)
    );
}

/// Calls `function(context, uarch_index, i, j, size_i, size_j)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_2d_tile_2d_with_uarch(
    threadpool: pthreadpool_t, function: pthreadpool_task_2d_tile_2d_with_id_t,
    context: *mut c_void, default_uarch_index: u32, max_uarch_index: u32, range_i: usize,
    range_j: usize, tile_i: usize, tile_j: usize, flags: u32,
) {
    let (uarch, _scope) = begin_uarch!(function, default_uarch_index, max_uarch_index);
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j],
        [tile_i, tile_j],
        |_, [i, j], [size_i, size_j]| (uarch.index(), i, j, size_i, size_j)
    );
}

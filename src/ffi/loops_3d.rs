//! Loops over three dimensions.

use super::dispatch::WithWideId;
use super::types::*;
use std::ffi::c_void;

/// Calls `function(context, i, j, k)` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_3d(
    threadpool: pthreadpool_t, function: pthreadpool_task_3d_t, context: *mut c_void,
    range_i: usize, range_j: usize, range_k: usize, flags: u32,
) {
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j, range_k],
        [],
        |_, [i, j, k], _| (i, j, k)
    );
}

/// Calls `function(context, i, j, k, size_k)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_3d_tile_1d(
    threadpool: pthreadpool_t, function: pthreadpool_task_3d_tile_1d_t, context: *mut c_void,
    range_i: usize, range_j: usize, range_k: usize, tile_k: usize, flags: u32,
) {
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j, range_k],
        [tile_k],
        |_, [i, j, k], [.., size_k]| (i, j, k, size_k)
    );
}

/// Calls `function(context, thread, i, j, k, size_k)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_3d_tile_1d_with_thread(
    threadpool: pthreadpool_t, function: pthreadpool_task_3d_tile_1d_with_thread_t,
    context: *mut c_void, range_i: usize, range_j: usize, range_k: usize, tile_k: usize,
    flags: u32,
) {
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j, range_k],
        [tile_k],
        |thread, [i, j, k], [.., size_k]| (thread, i, j, k, size_k)
    );
}

/// Calls `function(context, uarch_index, i, j, k, size_k)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_3d_tile_1d_with_uarch(
    threadpool: pthreadpool_t, function: pthreadpool_task_3d_tile_1d_with_id_t,
    context: *mut c_void, default_uarch_index: u32, max_uarch_index: u32, range_i: usize,
    range_j: usize, range_k: usize, tile_k: usize, flags: u32,
) {
    let (uarch, _scope) = begin_uarch!(function, default_uarch_index, max_uarch_index);
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j, range_k],
        [tile_k],
        |_, [i, j, k], [.., size_k]| (uarch.index(), i, j, k, size_k)
    );
}

/// Calls `function(context, uarch_index, thread, i, j, k, size_k)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_3d_tile_1d_with_uarch_with_thread(
    threadpool: pthreadpool_t, function: pthreadpool_task_3d_tile_1d_with_id_with_thread_t,
    context: *mut c_void, default_uarch_index: u32, max_uarch_index: u32, range_i: usize,
    range_j: usize, range_k: usize, tile_k: usize, flags: u32,
) {
    let (uarch, _scope) = begin_uarch!(function, default_uarch_index, max_uarch_index);
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j, range_k],
        [tile_k],
        |thread, [i, j, k], [.., size_k]| (uarch.index(), thread, i, j, k, size_k)
    );
}

/// Calls `function(context, i, j, k, size_k)` for each run of tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_3d_tile_1d_dynamic(
    threadpool: pthreadpool_t, function: pthreadpool_task_3d_tile_1d_dynamic_t,
    context: *mut c_void, range_i: usize, range_j: usize, range_k: usize, tile_k: usize,
    flags: u32,
) {
    parallelize!(
        dynamic(threadpool, function, context, flags),
        [range_i, range_j, range_k],
        [tile_k],
        |_, [i, j, k], [.., size_k]| (i, j, k, size_k)
    );
}

/// Calls `function(context, thread, i, j, k, size_k)` for each run of tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_3d_tile_1d_dynamic_with_thread(
    threadpool: pthreadpool_t, function: pthreadpool_task_3d_tile_1d_dynamic_with_id_t,
    context: *mut c_void, range_i: usize, range_j: usize, range_k: usize, tile_k: usize,
    flags: u32,
) {
    parallelize!(
        dynamic(threadpool, function.with_wide_id(), context, flags),
        [range_i, range_j, range_k],
        [tile_k],
        |thread, [i, j, k], [.., size_k]| (thread, i, j, k, size_k)
    );
}

/// Calls `function(context, uarch_index, thread, i, j, k, size_k)` for each run of tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_3d_tile_1d_dynamic_with_uarch_with_thread(
    threadpool: pthreadpool_t, function: pthreadpool_task_3d_tile_1d_dynamic_with_id_with_thread_t,
    context: *mut c_void, default_uarch_index: u32, max_uarch_index: u32, range_i: usize,
    range_j: usize, range_k: usize, tile_k: usize, flags: u32,
) {
    let (uarch, _scope) = begin_uarch!(function, default_uarch_index, max_uarch_index);
    parallelize!(
        dynamic(threadpool, function, context, flags),
        [range_i, range_j, range_k],
        [tile_k],
        |thread, [i, j, k], [.., size_k]| (uarch.index(), thread, i, j, k, size_k)
    );
}

/// Calls `function(context, i, j, k, size_j, size_k)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_3d_tile_2d(
    threadpool: pthreadpool_t, function: pthreadpool_task_3d_tile_2d_t, context: *mut c_void,
    range_i: usize, range_j: usize, range_k: usize, tile_j: usize, tile_k: usize, flags: u32,
) {
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j, range_k],
        [tile_j, tile_k],
        |_, [i, j, k], [.., size_j, size_k]| (i, j, k, size_j, size_k)
    );
}

/// Calls `function(context, i, j, k, size_j, size_k)` for each run of tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_3d_tile_2d_dynamic(
    threadpool: pthreadpool_t, function: pthreadpool_task_3d_tile_2d_dynamic_t,
    context: *mut c_void, range_i: usize, range_j: usize, range_k: usize, tile_j: usize,
    tile_k: usize, flags: u32,
) {
    parallelize!(
        dynamic(threadpool, function, context, flags),
        [range_i, range_j, range_k],
        [tile_j, tile_k],
        |_, [i, j, k], [.., size_j, size_k]| (i, j, k, size_j, size_k)
    );
}

/// Calls `function(context, uarch_index, i, j, k, size_j, size_k)` for each run of tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_3d_tile_2d_dynamic_with_uarch(
    threadpool: pthreadpool_t, function: pthreadpool_task_3d_tile_2d_dynamic_with_id_t,
    context: *mut c_void, default_uarch_index: u32, max_uarch_index: u32, range_i: usize,
    range_j: usize, range_k: usize, tile_j: usize, tile_k: usize, flags: u32,
) {
    let (uarch, _scope) = begin_uarch!(function, default_uarch_index, max_uarch_index);
    parallelize!(
        dynamic(threadpool, function, context, flags),
        [range_i, range_j, range_k],
        [tile_j, tile_k],
        |_, [i, j, k], [.., size_j, size_k]| (uarch.index(), i, j, k, size_j, size_k)
    );
}

/// Calls `function(context, thread, i, j, k, size_j, size_k)` for each run of tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_3d_tile_2d_dynamic_with_thread(
    threadpool: pthreadpool_t, function: pthreadpool_task_3d_tile_2d_dynamic_with_id_t,
    context: *mut c_void, range_i: usize, range_j: usize, range_k: usize, tile_j: usize,
    tile_k: usize, flags: u32,
) {
    parallelize!(
        dynamic(threadpool, function.with_wide_id(), context, flags),
        [range_i, range_j, range_k],
        [tile_j, tile_k],
        |thread, [i, j, k], [.., size_j, size_k]| (thread, i, j, k, size_j, size_k)
    );
}

/// Calls `function(context, uarch_index, i, j, k, size_j, size_k)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_3d_tile_2d_with_uarch(
    threadpool: pthreadpool_t, function: pthreadpool_task_3d_tile_2d_with_id_t,
    context: *mut c_void, default_uarch_index: u32, max_uarch_index: u32, range_i: usize,
    range_j: usize, range_k: usize, tile_j: usize, tile_k: usize, flags: u32,
) {
    let (uarch, _scope) = begin_uarch!(function, default_uarch_index, max_uarch_index);
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j, range_k],
        [tile_j, tile_k],
        |_, [i, j, k], [.., size_j, size_k]| (uarch.index(), i, j, k, size_j, size_k)
    );
}

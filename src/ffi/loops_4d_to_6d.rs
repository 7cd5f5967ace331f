//! Loops over four, five and six dimensions.

use super::types::*;
use std::ffi::c_void;

/// Calls `function(context, i, j, k, l)` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_4d(
    threadpool: pthreadpool_t, function: pthreadpool_task_4d_t, context: *mut c_void,
    range_i: usize, range_j: usize, range_k: usize, range_l: usize, flags: u32,
) {
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j, range_k, range_l],
        [],
        |_, [i, j, k, l], _| (i, j, k, l)
    );
}

/// Calls `function(context, i, j, k, l, size_l)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_4d_tile_1d(
    threadpool: pthreadpool_t, function: pthreadpool_task_4d_tile_1d_t, context: *mut c_void,
    range_i: usize, range_j: usize, range_k: usize, range_l: usize, tile_l: usize, flags: u32,
) {
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j, range_k, range_l],
        [tile_l],
        |_, [i, j, k, l], [.., size_l]| (i, j, k, l, size_l)
    );
}

/// Calls `function(context, i, j, k, l, size_k, size_l)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_4d_tile_2d(
    threadpool: pthreadpool_t, function: pthreadpool_task_4d_tile_2d_t, context: *mut c_void,
    range_i: usize, range_j: usize, range_k: usize, range_l: usize, tile_k: usize, tile_l: usize,
    flags: u32,
) {
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j, range_k, range_l],
        [tile_k, tile_l],
        |_, [i, j, k, l], [.., size_k, size_l]| (i, j, k, l, size_k, size_l)
    );
}

/// Calls `function(context, uarch_index, i, j, k, l, size_k, size_l)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_4d_tile_2d_with_uarch(
    threadpool: pthreadpool_t, function: pthreadpool_task_4d_tile_2d_with_id_t,
    context: *mut c_void, default_uarch_index: u32, max_uarch_index: u32, range_i: usize,
    range_j: usize, range_k: usize, range_l: usize, tile_k: usize, tile_l: usize, flags: u32,
) {
    let (uarch, _scope) = begin_uarch!(function, default_uarch_index, max_uarch_index);
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j, range_k, range_l],
        [tile_k, tile_l],
        |_, [i, j, k, l], [.., size_k, size_l]| (uarch.index(), i, j, k, l, size_k, size_l)
    );
}

/// Calls `function(context, i, j, k, l, size_k, size_l)` for each run of tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_4d_tile_2d_dynamic(
    threadpool: pthreadpool_t, function: pthreadpool_task_4d_tile_2d_dynamic_t,
    context: *mut c_void, range_i: usize, range_j: usize, range_k: usize, range_l: usize,
    tile_k: usize, tile_l: usize, flags: u32,
) {
    parallelize!(
        dynamic(threadpool, function, context, flags),
        [range_i, range_j, range_k, range_l],
        [tile_k, tile_l],
        |_, [i, j, k, l], [.., size_k, size_l]| (i, j, k, l, size_k, size_l)
    );
}

/// Calls `function(context, uarch_index, i, j, k, l, size_k, size_l)` for each run of tiles.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_4d_tile_2d_dynamic_with_uarch(
    threadpool: pthreadpool_t, function: pthreadpool_task_4d_tile_2d_dynamic_with_id_t,
    context: *mut c_void, default_uarch_index: u32, max_uarch_index: u32, range_i: usize,
    range_j: usize, range_k: usize, range_l: usize, tile_k: usize, tile_l: usize, flags: u32,
) {
    let (uarch, _scope) = begin_uarch!(function, default_uarch_index, max_uarch_index);
    parallelize!(
        dynamic(threadpool, function, context, flags),
        [range_i, range_j, range_k, range_l],
        [tile_k, tile_l],
        |_, [i, j, k, l], [.., size_k, size_l]| (uarch.index(), i, j, k, l, size_k, size_l)
    );
}

/// Calls `function(context, i, j, k, l, m)` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_5d(
    threadpool: pthreadpool_t, function: pthreadpool_task_5d_t, context: *mut c_void,
    range_i: usize, range_j: usize, range_k: usize, range_l: usize, range_m: usize, flags: u32,
) {
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j, range_k, range_l, range_m],
        [],
        |_, [i, j, k, l, m], _| (i, j, k, l, m)
    );
}

/// Calls `function(context, i, j, k, l, m, size_m)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_5d_tile_1d(
    threadpool: pthreadpool_t, function: pthreadpool_task_5d_tile_1d_t, context: *mut c_void,
    range_i: usize, range_j: usize, range_k: usize, range_l: usize, range_m: usize, tile_m: usize,
    flags: u32,
) {
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j, range_k, range_l, range_m],
        [tile_m],
        |_, [i, j, k, l, m], [.., size_m]| (i, j, k, l, m, size_m)
    );
}

/// Calls `function(context, i, j, k, l, m, size_l, size_m)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_5d_tile_2d(
    threadpool: pthreadpool_t, function: pthreadpool_task_5d_tile_2d_t, context: *mut c_void,
    range_i: usize, range_j: usize, range_k: usize, range_l: usize, range_m: usize, tile_l: usize,
    tile_m: usize, flags: u32,
) {
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j, range_k, range_l, range_m],
        [tile_l, tile_m],
        |_, [i, j, k, l, m], [.., size_l, size_m]| (i, j, k, l, m, size_l, size_m)
    );
}

/// Calls `function(context, i, j, k, l, m, n)` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_6d(
    threadpool: pthreadpool_t, function: pthreadpool_task_6d_t, context: *mut c_void,
    range_i: usize, range_j: usize, range_k: usize, range_l: usize, range_m: usize, range_n: usize,
    flags: u32,
) {
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j, range_k, range_l, range_m, range_n],
        [],
        |_, [i, j, k, l, m, n], _| (i, j, k, l, m, n)
    );
}

/// Calls `function(context, i, j, k, l, m, n, size_n)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_6d_tile_1d(
    threadpool: pthreadpool_t, function: pthreadpool_task_6d_tile_1d_t, context: *mut c_void,
    range_i: usize, range_j: usize, range_k: usize, range_l: usize, range_m: usize, range_n: usize,
    tile_n: usize, flags: u32,
) {
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j, range_k, range_l, range_m, range_n],
        [tile_n],
        |_, [i, j, k, l, m, n], [.., size_n]| (i, j, k, l, m, n, size_n)
    );
}

/// Calls `function(context, i, j, k, l, m, n, size_m, size_n)` for each tile.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_parallelize_6d_tile_2d(
    threadpool: pthreadpool_t, function: pthreadpool_task_6d_tile_2d_t, context: *mut c_void,
    range_i: usize, range_j: usize, range_k: usize, range_l: usize, range_m: usize, range_n: usize,
    tile_m: usize, tile_n: usize, flags: u32,
) {
    parallelize!(
        fixed(threadpool, function, context, flags),
        [range_i, range_j, range_k, range_l, range_m, range_n],
        [tile_m, tile_n],
        |_, [i, j, k, l, m, n], [.., size_m, size_n]| (i, j, k, l, m, n, size_m, size_n)
    );
}

//! The oldest loops, which QNNPACK still calls.

use super::types::*;
use std::ffi::c_void;

pub type pthreadpool_function_1d_t = Option<unsafe extern "C-unwind" fn(*mut c_void, usize)>;
pub type pthreadpool_function_1d_tiled_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize)>;
pub type pthreadpool_function_2d_t = Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize)>;
pub type pthreadpool_function_2d_tiled_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize, usize)>;
pub type pthreadpool_function_3d_tiled_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize, usize, usize, usize)>;
pub type pthreadpool_function_4d_tiled_t = Option<
    unsafe extern "C-unwind" fn(
        *mut c_void,
        usize,
        usize,
        usize,
        usize,
        usize,
        usize,
        usize,
        usize,
    ),
>;

/// Calls `function(argument, i)` for each index.
#[deprecated]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_compute_1d(
    threadpool: pthreadpool_t, function: pthreadpool_function_1d_t, argument: *mut c_void,
    range: usize,
) {
    parallelize!(fixed(threadpool, function, argument, 0), [range], [], |_, [i], _| (i));
}

/// Calls `function(argument, i, size)` for each tile.
#[deprecated]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_compute_1d_tiled(
    threadpool: pthreadpool_t, function: pthreadpool_function_1d_tiled_t, argument: *mut c_void,
    range: usize, tile: usize,
) {
    parallelize!(fixed(threadpool, function, argument, 0), [range], [tile], |_, [i], [size]| (
        i, size
    ));
}

/// Calls `function(argument, i, j)` for each index.
#[deprecated]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_compute_2d(
    threadpool: pthreadpool_t, function: pthreadpool_function_2d_t, argument: *mut c_void,
    range_i: usize, range_j: usize,
) {
    parallelize!(
        fixed(threadpool, function, argument, 0),
        [range_i, range_j],
        [],
        |_, [i, j], _| (i, j)
    );
}

/// Calls `function(argument, i, j, size_i, size_j)` for each tile.
#[deprecated]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_compute_2d_tiled(
    threadpool: pthreadpool_t, function: pthreadpool_function_2d_tiled_t, argument: *mut c_void,
    range_i: usize, range_j: usize, tile_i: usize, tile_j: usize,
) {
    parallelize!(
        fixed(threadpool, function, argument, 0),
        [range_i, range_j],
        [tile_i, tile_j],
        |_, [i, j], [size_i, size_j]| (i, j, size_i, size_j)
    );
}

/// Calls `function(argument, i, j, k, size_i, size_j, size_k)` for each tile.
#[deprecated]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_compute_3d_tiled(
    threadpool: pthreadpool_t, function: pthreadpool_function_3d_tiled_t, argument: *mut c_void,
    range_i: usize, range_j: usize, range_k: usize, tile_i: usize, tile_j: usize, tile_k: usize,
) {
    parallelize!(
        fixed(threadpool, function, argument, 0),
        [range_i, range_j, range_k],
        [tile_i, tile_j, tile_k],
        |_, [i, j, k], [size_i, size_j, size_k]| (i, j, k, size_i, size_j, size_k)
    );
}

/// Calls `function(argument, i, j, k, l, size_i, size_j, size_k, size_l)` for each tile.
#[deprecated]
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn pthreadpool_compute_4d_tiled(
    threadpool: pthreadpool_t, function: pthreadpool_function_4d_tiled_t, argument: *mut c_void,
    range_i: usize, range_j: usize, range_k: usize, range_l: usize, tile_i: usize, tile_j: usize,
    tile_k: usize, tile_l: usize,
) {
    parallelize!(
        fixed(threadpool, function, argument, 0),
        [range_i, range_j, range_k, range_l],
        [tile_i, tile_j, tile_k, tile_l],
        |_, [i, j, k, l], [size_i, size_j, size_k, size_l]| (
            i, j, k, l, size_i, size_j, size_k, size_l
        )
    );
}

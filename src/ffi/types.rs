//! The C types and flags.

use std::ffi::{c_int, c_void};

/// A thread pool. Every function takes NULL too, which runs loops on the caller.
pub struct pthreadpool {
    _opaque: [u8; 0],
}

pub type pthreadpool_t = *mut pthreadpool;

/// Flush denormal numbers to zero while the items run.
pub const PTHREADPOOL_FLAG_DISABLE_DENORMALS: u32 = 1;

/// The same as `PTHREADPOOL_FLAG_DONT_SPIN_WORKERS`.
pub const PTHREADPOOL_FLAG_YIELD_WORKERS: u32 = 2;

/// Helpers stop spinning when this loop ends: own threads sleep, and borrowed ones go back.
pub const PTHREADPOOL_FLAG_DONT_SPIN_WORKERS: u32 = 4;

/// A host's thread pool, which lends threads by running tasks.
#[repr(C)]
pub struct pthreadpool_executor {
    /// Returns how many tasks the host can run at once.
    pub num_threads: Option<unsafe extern "C-unwind" fn(executor_context: *mut c_void) -> c_int>,
    /// Has `task(context)` run at most once: now, later or never. Any thread that takes part in a
    /// loop may call this. A task that never runs leaks a few bytes.
    pub schedule: Option<
        unsafe extern "C-unwind" fn(
            executor_context: *mut c_void,
            context: *mut c_void,
            task: Option<unsafe extern "C" fn(context: *mut c_void)>,
        ),
    >,
}

pub type pthreadpool_task_1d_t = Option<unsafe extern "C-unwind" fn(*mut c_void, usize)>;
pub type pthreadpool_task_1d_with_thread_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize)>;
pub type pthreadpool_task_1d_tile_1d_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize)>;
pub type pthreadpool_task_1d_tile_1d_dynamic_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize)>;
pub type pthreadpool_task_1d_tile_1d_dynamic_with_id_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, u32, usize, usize)>;
pub type pthreadpool_task_2d_t = Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize)>;
pub type pthreadpool_task_2d_with_thread_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize)>;
pub type pthreadpool_task_2d_tile_1d_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize)>;
pub type pthreadpool_task_2d_tile_1d_dynamic_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize)>;
pub type pthreadpool_task_2d_tile_2d_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize, usize)>;
pub type pthreadpool_task_2d_tile_2d_dynamic_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize, usize)>;
pub type pthreadpool_task_3d_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize)>;
pub type pthreadpool_task_3d_tile_1d_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize, usize)>;
pub type pthreadpool_task_3d_tile_1d_with_thread_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize, usize, usize)>;
pub type pthreadpool_task_3d_tile_1d_dynamic_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize, usize)>;
pub type pthreadpool_task_3d_tile_2d_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize, usize, usize)>;
pub type pthreadpool_task_3d_tile_2d_dynamic_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize, usize, usize)>;
pub type pthreadpool_task_4d_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize, usize)>;
pub type pthreadpool_task_4d_tile_1d_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize, usize, usize)>;
pub type pthreadpool_task_4d_tile_2d_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize, usize, usize, usize)>;
pub type pthreadpool_task_4d_tile_2d_dynamic_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize, usize, usize, usize)>;
pub type pthreadpool_task_5d_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize, usize, usize)>;
pub type pthreadpool_task_5d_tile_1d_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize, usize, usize, usize)>;
pub type pthreadpool_task_5d_tile_2d_t = Option<
    unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize, usize, usize, usize, usize),
>;
pub type pthreadpool_task_6d_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize, usize, usize, usize)>;
pub type pthreadpool_task_6d_tile_1d_t = Option<
    unsafe extern "C-unwind" fn(*mut c_void, usize, usize, usize, usize, usize, usize, usize),
>;
pub type pthreadpool_task_6d_tile_2d_t = Option<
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
pub type pthreadpool_task_1d_with_id_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, u32, usize)>;
pub type pthreadpool_task_2d_tile_1d_with_id_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, u32, usize, usize, usize)>;
pub type pthreadpool_task_2d_tile_1d_dynamic_with_id_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, u32, usize, usize, usize)>;
pub type pthreadpool_task_2d_tile_2d_with_id_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, u32, usize, usize, usize, usize)>;
pub type pthreadpool_task_2d_tile_2d_dynamic_with_id_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, u32, usize, usize, usize, usize)>;
pub type pthreadpool_task_3d_tile_1d_with_id_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, u32, usize, usize, usize, usize)>;
pub type pthreadpool_task_3d_tile_1d_dynamic_with_id_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, u32, usize, usize, usize, usize)>;
pub type pthreadpool_task_3d_tile_2d_with_id_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, u32, usize, usize, usize, usize, usize)>;
pub type pthreadpool_task_3d_tile_2d_dynamic_with_id_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, u32, usize, usize, usize, usize, usize)>;
pub type pthreadpool_task_4d_tile_2d_with_id_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, u32, usize, usize, usize, usize, usize, usize)>;
pub type pthreadpool_task_4d_tile_2d_dynamic_with_id_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, u32, usize, usize, usize, usize, usize, usize)>;
pub type pthreadpool_task_1d_tile_1d_dynamic_with_id_with_thread_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, u32, usize, usize, usize)>;
pub type pthreadpool_task_2d_tile_1d_with_id_with_thread_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, u32, usize, usize, usize, usize)>;
pub type pthreadpool_task_2d_tile_1d_dynamic_with_id_with_thread_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, u32, usize, usize, usize, usize)>;
pub type pthreadpool_task_3d_tile_1d_with_id_with_thread_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, u32, usize, usize, usize, usize, usize)>;
pub type pthreadpool_task_3d_tile_1d_dynamic_with_id_with_thread_t =
    Option<unsafe extern "C-unwind" fn(*mut c_void, u32, usize, usize, usize, usize, usize)>;

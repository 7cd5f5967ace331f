
/*
 * Loops
 *
 * Each pthreadpool_parallelize_* function calls `function` for every item of a grid, and returns
 * after the last. Its name says how:
 *
 *   _Nd            The grid has N dimensions, of range_i, range_j, ... indices.
 *   _tile_Nd       The last N dimensions are cut into tiles. The task gets each tile's start and
 *                  size, which is smaller only at the end of a range.
 *   _dynamic       One call may cover a run of tiles along the last dimension or, in the _tile_2d
 *                  forms where that is one tile, along the one before. Tasks must not wait for
 *                  each other. A tile size of 0 counts as 1.
 *   _with_thread   The task gets an id below pthreadpool_get_threads_count.
 *   _with_uarch    The task gets the index that the process's cpuinfo gives its kind of core, if
 *                  there are several and that is at most max_uarch_index; else default_uarch_index.
 *
 * `flags` is a combination of PTHREADPOOL_FLAG_* values; other bits are ignored. A NULL pool runs
 * the items on the caller, in order. Loops from several threads run one after another, and a loop
 * inside a task of the same pool runs on that task's thread, under its id.
 *
 * A tile size of 0 in other loops, a NULL task, or more items than size_t counts, aborts the process
 * with one line on stderr, unless the grid is empty.
 */

#if defined(__GNUC__)
#define PTHREADPOOL_DEPRECATED __attribute__((__deprecated__))
#else
#define PTHREADPOOL_DEPRECATED
#endif

/* For callers that cast a task to another function type. */
#if defined(__clang__)
#define PTHREADPOOL_NO_SANITIZE_FUNCTION __attribute__((no_sanitize("function")))
#else
#define PTHREADPOOL_NO_SANITIZE_FUNCTION
#endif

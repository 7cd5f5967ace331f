/* Made from src/ffi by `make headers`. Do not edit. */

#ifndef PTHREADPOOL_H_
#define PTHREADPOOL_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

/**
 * Flush denormal numbers to zero while the items run.
 */
#define PTHREADPOOL_FLAG_DISABLE_DENORMALS 1

/**
 * The same as `PTHREADPOOL_FLAG_DONT_SPIN_WORKERS`.
 */
#define PTHREADPOOL_FLAG_YIELD_WORKERS 2

/**
 * Helpers stop spinning when this loop ends: own threads sleep, and borrowed ones go back.
 */
#define PTHREADPOOL_FLAG_DONT_SPIN_WORKERS 4

/**
 * A thread pool. Every function takes NULL too, which runs loops on the caller.
 */
struct pthreadpool;

typedef struct pthreadpool *pthreadpool_t;

/**
 * A host's thread pool, which lends threads by running tasks.
 */
struct pthreadpool_executor {
  /**
   * Returns how many tasks the host can run at once.
   */
  int (*num_threads)(void *executor_context);
  /**
   * Has `task(context)` run at most once: now, later or never. Any thread that takes part in a
   * loop may call this. A task that never runs leaks a few bytes.
   */
  void (*schedule)(void *executor_context, void *context, void (*task)(void *context));
};

typedef void (*pthreadpool_task_1d_t)(void*, size_t);

typedef void (*pthreadpool_task_1d_with_thread_t)(void*, size_t, size_t);

typedef void (*pthreadpool_task_1d_with_id_t)(void*, uint32_t, size_t);

typedef void (*pthreadpool_task_1d_tile_1d_t)(void*, size_t, size_t);

typedef void (*pthreadpool_task_1d_tile_1d_dynamic_t)(void*, size_t, size_t);

typedef void (*pthreadpool_task_1d_tile_1d_dynamic_with_id_t)(void*, uint32_t, size_t, size_t);

typedef void (*pthreadpool_task_1d_tile_1d_dynamic_with_id_with_thread_t)(void*,
                                                                          uint32_t,
                                                                          size_t,
                                                                          size_t,
                                                                          size_t);

typedef void (*pthreadpool_task_2d_t)(void*, size_t, size_t);

typedef void (*pthreadpool_task_2d_with_thread_t)(void*, size_t, size_t, size_t);

typedef void (*pthreadpool_task_2d_tile_1d_t)(void*, size_t, size_t, size_t);

typedef void (*pthreadpool_task_2d_tile_1d_with_id_t)(void*, uint32_t, size_t, size_t, size_t);

typedef void (*pthreadpool_task_2d_tile_1d_with_id_with_thread_t)(void*,
                                                                  uint32_t,
                                                                  size_t,
                                                                  size_t,
                                                                  size_t,
                                                                  size_t);

typedef void (*pthreadpool_task_2d_tile_1d_dynamic_t)(void*, size_t, size_t, size_t);

typedef void (*pthreadpool_task_2d_tile_1d_dynamic_with_id_t)(void*,
                                                              uint32_t,
                                                              size_t,
                                                              size_t,
                                                              size_t);

typedef void (*pthreadpool_task_2d_tile_1d_dynamic_with_id_with_thread_t)(void*,
                                                                          uint32_t,
                                                                          size_t,
                                                                          size_t,
                                                                          size_t,
                                                                          size_t);

typedef void (*pthreadpool_task_2d_tile_2d_t)(void*, size_t, size_t, size_t, size_t);

typedef void (*pthreadpool_task_2d_tile_2d_dynamic_t)(void*, size_t, size_t, size_t, size_t);

typedef void (*pthreadpool_task_2d_tile_2d_dynamic_with_id_t)(void*,
                                                              uint32_t,
                                                              size_t,
                                                              size_t,
                                                              size_t,
                                                              size_t);

typedef void (*pthreadpool_task_2d_tile_2d_with_id_t)(void*,
                                                      uint32_t,
                                                      size_t,
                                                      size_t,
                                                      size_t,
                                                      size_t);

typedef void (*pthreadpool_task_3d_t)(void*, size_t, size_t, size_t);

typedef void (*pthreadpool_task_3d_tile_1d_t)(void*, size_t, size_t, size_t, size_t);

typedef void (*pthreadpool_task_3d_tile_1d_with_thread_t)(void*,
                                                          size_t,
                                                          size_t,
                                                          size_t,
                                                          size_t,
                                                          size_t);

typedef void (*pthreadpool_task_3d_tile_1d_with_id_t)(void*,
                                                      uint32_t,
                                                      size_t,
                                                      size_t,
                                                      size_t,
                                                      size_t);

typedef void (*pthreadpool_task_3d_tile_1d_with_id_with_thread_t)(void*,
                                                                  uint32_t,
                                                                  size_t,
                                                                  size_t,
                                                                  size_t,
                                                                  size_t,
                                                                  size_t);

typedef void (*pthreadpool_task_3d_tile_1d_dynamic_t)(void*, size_t, size_t, size_t, size_t);

typedef void (*pthreadpool_task_3d_tile_1d_dynamic_with_id_t)(void*,
                                                              uint32_t,
                                                              size_t,
                                                              size_t,
                                                              size_t,
                                                              size_t);

typedef void (*pthreadpool_task_3d_tile_1d_dynamic_with_id_with_thread_t)(void*,
                                                                          uint32_t,
                                                                          size_t,
                                                                          size_t,
                                                                          size_t,
                                                                          size_t,
                                                                          size_t);

typedef void (*pthreadpool_task_3d_tile_2d_t)(void*, size_t, size_t, size_t, size_t, size_t);

typedef void (*pthreadpool_task_3d_tile_2d_dynamic_t)(void*, size_t, size_t, size_t, size_t, size_t);

typedef void (*pthreadpool_task_3d_tile_2d_dynamic_with_id_t)(void*,
                                                              uint32_t,
                                                              size_t,
                                                              size_t,
                                                              size_t,
                                                              size_t,
                                                              size_t);

typedef void (*pthreadpool_task_3d_tile_2d_with_id_t)(void*,
                                                      uint32_t,
                                                      size_t,
                                                      size_t,
                                                      size_t,
                                                      size_t,
                                                      size_t);

typedef void (*pthreadpool_task_4d_t)(void*, size_t, size_t, size_t, size_t);

typedef void (*pthreadpool_task_4d_tile_1d_t)(void*, size_t, size_t, size_t, size_t, size_t);

typedef void (*pthreadpool_task_4d_tile_2d_t)(void*, size_t, size_t, size_t, size_t, size_t, size_t);

typedef void (*pthreadpool_task_4d_tile_2d_with_id_t)(void*,
                                                      uint32_t,
                                                      size_t,
                                                      size_t,
                                                      size_t,
                                                      size_t,
                                                      size_t,
                                                      size_t);

typedef void (*pthreadpool_task_4d_tile_2d_dynamic_t)(void*,
                                                      size_t,
                                                      size_t,
                                                      size_t,
                                                      size_t,
                                                      size_t,
                                                      size_t);

typedef void (*pthreadpool_task_4d_tile_2d_dynamic_with_id_t)(void*,
                                                              uint32_t,
                                                              size_t,
                                                              size_t,
                                                              size_t,
                                                              size_t,
                                                              size_t,
                                                              size_t);

typedef void (*pthreadpool_task_5d_t)(void*, size_t, size_t, size_t, size_t, size_t);

typedef void (*pthreadpool_task_5d_tile_1d_t)(void*, size_t, size_t, size_t, size_t, size_t, size_t);

typedef void (*pthreadpool_task_5d_tile_2d_t)(void*,
                                              size_t,
                                              size_t,
                                              size_t,
                                              size_t,
                                              size_t,
                                              size_t,
                                              size_t);

typedef void (*pthreadpool_task_6d_t)(void*, size_t, size_t, size_t, size_t, size_t, size_t);

typedef void (*pthreadpool_task_6d_tile_1d_t)(void*,
                                              size_t,
                                              size_t,
                                              size_t,
                                              size_t,
                                              size_t,
                                              size_t,
                                              size_t);

typedef void (*pthreadpool_task_6d_tile_2d_t)(void*,
                                              size_t,
                                              size_t,
                                              size_t,
                                              size_t,
                                              size_t,
                                              size_t,
                                              size_t,
                                              size_t);

#if !defined(PTHREADPOOL_NO_DEPRECATED_API)
typedef void (*pthreadpool_function_1d_t)(void*, size_t);
#endif

#if !defined(PTHREADPOOL_NO_DEPRECATED_API)
typedef void (*pthreadpool_function_1d_tiled_t)(void*, size_t, size_t);
#endif

#if !defined(PTHREADPOOL_NO_DEPRECATED_API)
typedef void (*pthreadpool_function_2d_t)(void*, size_t, size_t);
#endif

#if !defined(PTHREADPOOL_NO_DEPRECATED_API)
typedef void (*pthreadpool_function_2d_tiled_t)(void*, size_t, size_t, size_t, size_t);
#endif

#if !defined(PTHREADPOOL_NO_DEPRECATED_API)
typedef void (*pthreadpool_function_3d_tiled_t)(void*,
                                                size_t,
                                                size_t,
                                                size_t,
                                                size_t,
                                                size_t,
                                                size_t);
#endif

#if !defined(PTHREADPOOL_NO_DEPRECATED_API)
typedef void (*pthreadpool_function_4d_tiled_t)(void*,
                                                size_t,
                                                size_t,
                                                size_t,
                                                size_t,
                                                size_t,
                                                size_t,
                                                size_t,
                                                size_t);
#endif

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Creates a pool of `threads_count` threads, the caller among them. 0 means one for each processor
 * that the process may use. Threads start when a loop first needs them.
 *
 * Returns NULL and sets `errno` if the count is above 4096 (`EINVAL`) or memory runs out
 * (`ENOMEM`).
 */
pthreadpool_t pthreadpool_create(size_t threads_count);

/**
 * Creates a pool that borrows its threads from `executor`, which is copied. With a NULL executor,
 * this is `pthreadpool_create`.
 *
 * The count is `max_num_threads` (0 means the processors), but at most the executor's threads plus
 * one for the caller.
 */
pthreadpool_t pthreadpool_create_v2(struct pthreadpool_executor *executor,
                                    void *executor_context,
                                    size_t max_num_threads);

/**
 * Returns the pool's count, or 1 for NULL. Thread ids are below it.
 */
size_t pthreadpool_get_threads_count(pthreadpool_t threadpool);

/**
 * Sets the count for later loops, and returns it. 0, or more than the pool was created with,
 * restores the first count. No thread starts or stops. Waits for another thread's loop to end.
 */
size_t pthreadpool_set_threads_count(pthreadpool_t threadpool, size_t num_threads);

/**
 * Sends idle borrowed threads back to their executor at once. The next loop borrows them again.
 * Does nothing on NULL, or on a pool without an executor.
 */
void pthreadpool_release_executor_threads(pthreadpool_t threadpool);

/**
 * Moves the pool to another executor, which is copied. The count stays, and the old executor is
 * not called again.
 *
 * Returns whether anything changed. Nothing does if the pool or the executor is NULL, the pool has
 * no executor or this executor and context already, one of its own tasks is calling, or memory
 * runs out.
 */
bool pthreadpool_update_executor(pthreadpool_t threadpool,
                                 struct pthreadpool_executor *executor,
                                 void *executor_context);

/**
 * Ends the pool's threads and frees it. Its executor is not called again. Does nothing on NULL.
 *
 * Other threads must be done with the pool. As a safeguard for `exit`, this waits a second for a
 * parallel loop in progress, or not at all inside its task, and otherwise leaves the pool allocated.
 */
void pthreadpool_destroy(pthreadpool_t threadpool);

/**
 * Calls `function(context, i)` for each index.
 */
void pthreadpool_parallelize_1d(pthreadpool_t threadpool,
                                pthreadpool_task_1d_t function,
                                void *context,
                                size_t range,
                                uint32_t flags);

/**
 * Calls `function(context, thread, i)` for each index.
 */
void pthreadpool_parallelize_1d_with_thread(pthreadpool_t threadpool,
                                            pthreadpool_task_1d_with_thread_t function,
                                            void *context,
                                            size_t range,
                                            uint32_t flags);

/**
 * Calls `function(context, uarch_index, i)` for each index.
 */
void pthreadpool_parallelize_1d_with_uarch(pthreadpool_t threadpool,
                                           pthreadpool_task_1d_with_id_t function,
                                           void *context,
                                           uint32_t default_uarch_index,
                                           uint32_t max_uarch_index,
                                           size_t range,
                                           uint32_t flags);

/**
 * Calls `function(context, i, size)` for each tile.
 */
void pthreadpool_parallelize_1d_tile_1d(pthreadpool_t threadpool,
                                        pthreadpool_task_1d_tile_1d_t function,
                                        void *context,
                                        size_t range,
                                        size_t tile,
                                        uint32_t flags);

/**
 * Calls `function(context, i, size)` for each run of tiles.
 */
void pthreadpool_parallelize_1d_tile_1d_dynamic(pthreadpool_t threadpool,
                                                pthreadpool_task_1d_tile_1d_dynamic_t function,
                                                void *context,
                                                size_t range,
                                                size_t tile,
                                                uint32_t flags);

/**
 * Calls `function(context, thread, i, size)` for each run of tiles.
 */
void pthreadpool_parallelize_1d_tile_1d_dynamic_with_thread(pthreadpool_t threadpool,
                                                            pthreadpool_task_1d_tile_1d_dynamic_with_id_t function,
                                                            void *context,
                                                            size_t range,
                                                            size_t tile,
                                                            uint32_t flags);

/**
 * Calls `function(context, uarch_index, thread, i, size)` for each run of tiles.
 */
void pthreadpool_parallelize_1d_tile_1d_dynamic_with_uarch_with_thread(pthreadpool_t threadpool,
                                                                       pthreadpool_task_1d_tile_1d_dynamic_with_id_with_thread_t function,
                                                                       void *context,
                                                                       uint32_t default_uarch_index,
                                                                       uint32_t max_uarch_index,
                                                                       size_t range,
                                                                       size_t tile,
                                                                       uint32_t flags);

/**
 * Calls `function(context, i, j)` for each index.
 */
void pthreadpool_parallelize_2d(pthreadpool_t threadpool,
                                pthreadpool_task_2d_t function,
                                void *context,
                                size_t range_i,
                                size_t range_j,
                                uint32_t flags);

/**
 * Calls `function(context, thread, i, j)` for each index.
 */
void pthreadpool_parallelize_2d_with_thread(pthreadpool_t threadpool,
                                            pthreadpool_task_2d_with_thread_t function,
                                            void *context,
                                            size_t range_i,
                                            size_t range_j,
                                            uint32_t flags);

/**
 * Calls `function(context, i, j, size_j)` for each tile.
 */
void pthreadpool_parallelize_2d_tile_1d(pthreadpool_t threadpool,
                                        pthreadpool_task_2d_tile_1d_t function,
                                        void *context,
                                        size_t range_i,
                                        size_t range_j,
                                        size_t tile_j,
                                        uint32_t flags);

/**
 * Calls `function(context, uarch_index, i, j, size_j)` for each tile.
 */
void pthreadpool_parallelize_2d_tile_1d_with_uarch(pthreadpool_t threadpool,
                                                   pthreadpool_task_2d_tile_1d_with_id_t function,
                                                   void *context,
                                                   uint32_t default_uarch_index,
                                                   uint32_t max_uarch_index,
                                                   size_t range_i,
                                                   size_t range_j,
                                                   size_t tile_j,
                                                   uint32_t flags);

/**
 * Calls `function(context, uarch_index, thread, i, j, size_j)` for each tile.
 */
void pthreadpool_parallelize_2d_tile_1d_with_uarch_with_thread(pthreadpool_t threadpool,
                                                               pthreadpool_task_2d_tile_1d_with_id_with_thread_t function,
                                                               void *context,
                                                               uint32_t default_uarch_index,
                                                               uint32_t max_uarch_index,
                                                               size_t range_i,
                                                               size_t range_j,
                                                               size_t tile_j,
                                                               uint32_t flags);

/**
 * Calls `function(context, i, j, size_j)` for each run of tiles.
 */
void pthreadpool_parallelize_2d_tile_1d_dynamic(pthreadpool_t threadpool,
                                                pthreadpool_task_2d_tile_1d_dynamic_t function,
                                                void *context,
                                                size_t range_i,
                                                size_t range_j,
                                                size_t tile_j,
                                                uint32_t flags);

/**
 * Calls `function(context, thread, i, j, size_j)` for each run of tiles.
 */
void pthreadpool_parallelize_2d_tile_1d_dynamic_with_thread(pthreadpool_t threadpool,
                                                            pthreadpool_task_2d_tile_1d_dynamic_with_id_t function,
                                                            void *context,
                                                            size_t range_i,
                                                            size_t range_j,
                                                            size_t tile_j,
                                                            uint32_t flags);

/**
 * Calls `function(context, uarch_index, thread, i, j, size_j)` for each run of tiles.
 */
void pthreadpool_parallelize_2d_tile_1d_dynamic_with_uarch_with_thread(pthreadpool_t threadpool,
                                                                       pthreadpool_task_2d_tile_1d_dynamic_with_id_with_thread_t function,
                                                                       void *context,
                                                                       uint32_t default_uarch_index,
                                                                       uint32_t max_uarch_index,
                                                                       size_t range_i,
                                                                       size_t range_j,
                                                                       size_t tile_j,
                                                                       uint32_t flags);

/**
 * Calls `function(context, i, j, size_i, size_j)` for each tile.
 */
void pthreadpool_parallelize_2d_tile_2d(pthreadpool_t threadpool,
                                        pthreadpool_task_2d_tile_2d_t function,
                                        void *context,
                                        size_t range_i,
                                        size_t range_j,
                                        size_t tile_i,
                                        size_t tile_j,
                                        uint32_t flags);

/**
 * Calls `function(context, i, j, size_i, size_j)` for each run of tiles.
 */
void pthreadpool_parallelize_2d_tile_2d_dynamic(pthreadpool_t threadpool,
                                                pthreadpool_task_2d_tile_2d_dynamic_t function,
                                                void *context,
                                                size_t range_i,
                                                size_t range_j,
                                                size_t tile_i,
                                                size_t tile_j,
                                                uint32_t flags);

/**
 * Calls `function(context, uarch_index, i, j, size_i, size_j)` for each run of tiles.
 */
void pthreadpool_parallelize_2d_tile_2d_dynamic_with_uarch(pthreadpool_t threadpool,
                                                           pthreadpool_task_2d_tile_2d_dynamic_with_id_t function,
                                                           void *context,
                                                           uint32_t default_uarch_index,
                                                           uint32_t max_uarch_index,
                                                           size_t range_i,
                                                           size_t range_j,
                                                           size_t tile_i,
                                                           size_t tile_j,
                                                           uint32_t flags);

/**
 * Calls `function(context, thread, i, j, size_i, size_j)` for each run of tiles.
 */
void pthreadpool_parallelize_2d_tile_2d_dynamic_with_thread(pthreadpool_t threadpool,
                                                            pthreadpool_task_2d_tile_2d_dynamic_with_id_t function,
                                                            void *context,
                                                            size_t range_i,
                                                            size_t range_j,
                                                            size_t tile_i,
                                                            size_t tile_j,
                                                            uint32_t flags);

/**
 * Calls `function(context, uarch_index, i, j, size_i, size_j)` for each tile.
 */
void pthreadpool_parallelize_2d_tile_2d_with_uarch(pthreadpool_t threadpool,
                                                   pthreadpool_task_2d_tile_2d_with_id_t function,
                                                   void *context,
                                                   uint32_t default_uarch_index,
                                                   uint32_t max_uarch_index,
                                                   size_t range_i,
                                                   size_t range_j,
                                                   size_t tile_i,
                                                   size_t tile_j,
                                                   uint32_t flags);

/**
 * Calls `function(context, i, j, k)` for each index.
 */
void pthreadpool_parallelize_3d(pthreadpool_t threadpool,
                                pthreadpool_task_3d_t function,
                                void *context,
                                size_t range_i,
                                size_t range_j,
                                size_t range_k,
                                uint32_t flags);

/**
 * Calls `function(context, i, j, k, size_k)` for each tile.
 */
void pthreadpool_parallelize_3d_tile_1d(pthreadpool_t threadpool,
                                        pthreadpool_task_3d_tile_1d_t function,
                                        void *context,
                                        size_t range_i,
                                        size_t range_j,
                                        size_t range_k,
                                        size_t tile_k,
                                        uint32_t flags);

/**
 * Calls `function(context, thread, i, j, k, size_k)` for each tile.
 */
void pthreadpool_parallelize_3d_tile_1d_with_thread(pthreadpool_t threadpool,
                                                    pthreadpool_task_3d_tile_1d_with_thread_t function,
                                                    void *context,
                                                    size_t range_i,
                                                    size_t range_j,
                                                    size_t range_k,
                                                    size_t tile_k,
                                                    uint32_t flags);

/**
 * Calls `function(context, uarch_index, i, j, k, size_k)` for each tile.
 */
void pthreadpool_parallelize_3d_tile_1d_with_uarch(pthreadpool_t threadpool,
                                                   pthreadpool_task_3d_tile_1d_with_id_t function,
                                                   void *context,
                                                   uint32_t default_uarch_index,
                                                   uint32_t max_uarch_index,
                                                   size_t range_i,
                                                   size_t range_j,
                                                   size_t range_k,
                                                   size_t tile_k,
                                                   uint32_t flags);

/**
 * Calls `function(context, uarch_index, thread, i, j, k, size_k)` for each tile.
 */
void pthreadpool_parallelize_3d_tile_1d_with_uarch_with_thread(pthreadpool_t threadpool,
                                                               pthreadpool_task_3d_tile_1d_with_id_with_thread_t function,
                                                               void *context,
                                                               uint32_t default_uarch_index,
                                                               uint32_t max_uarch_index,
                                                               size_t range_i,
                                                               size_t range_j,
                                                               size_t range_k,
                                                               size_t tile_k,
                                                               uint32_t flags);

/**
 * Calls `function(context, i, j, k, size_k)` for each run of tiles.
 */
void pthreadpool_parallelize_3d_tile_1d_dynamic(pthreadpool_t threadpool,
                                                pthreadpool_task_3d_tile_1d_dynamic_t function,
                                                void *context,
                                                size_t range_i,
                                                size_t range_j,
                                                size_t range_k,
                                                size_t tile_k,
                                                uint32_t flags);

/**
 * Calls `function(context, thread, i, j, k, size_k)` for each run of tiles.
 */
void pthreadpool_parallelize_3d_tile_1d_dynamic_with_thread(pthreadpool_t threadpool,
                                                            pthreadpool_task_3d_tile_1d_dynamic_with_id_t function,
                                                            void *context,
                                                            size_t range_i,
                                                            size_t range_j,
                                                            size_t range_k,
                                                            size_t tile_k,
                                                            uint32_t flags);

/**
 * Calls `function(context, uarch_index, thread, i, j, k, size_k)` for each run of tiles.
 */
void pthreadpool_parallelize_3d_tile_1d_dynamic_with_uarch_with_thread(pthreadpool_t threadpool,
                                                                       pthreadpool_task_3d_tile_1d_dynamic_with_id_with_thread_t function,
                                                                       void *context,
                                                                       uint32_t default_uarch_index,
                                                                       uint32_t max_uarch_index,
                                                                       size_t range_i,
                                                                       size_t range_j,
                                                                       size_t range_k,
                                                                       size_t tile_k,
                                                                       uint32_t flags);

/**
 * Calls `function(context, i, j, k, size_j, size_k)` for each tile.
 */
void pthreadpool_parallelize_3d_tile_2d(pthreadpool_t threadpool,
                                        pthreadpool_task_3d_tile_2d_t function,
                                        void *context,
                                        size_t range_i,
                                        size_t range_j,
                                        size_t range_k,
                                        size_t tile_j,
                                        size_t tile_k,
                                        uint32_t flags);

/**
 * Calls `function(context, i, j, k, size_j, size_k)` for each run of tiles.
 */
void pthreadpool_parallelize_3d_tile_2d_dynamic(pthreadpool_t threadpool,
                                                pthreadpool_task_3d_tile_2d_dynamic_t function,
                                                void *context,
                                                size_t range_i,
                                                size_t range_j,
                                                size_t range_k,
                                                size_t tile_j,
                                                size_t tile_k,
                                                uint32_t flags);

/**
 * Calls `function(context, uarch_index, i, j, k, size_j, size_k)` for each run of tiles.
 */
void pthreadpool_parallelize_3d_tile_2d_dynamic_with_uarch(pthreadpool_t threadpool,
                                                           pthreadpool_task_3d_tile_2d_dynamic_with_id_t function,
                                                           void *context,
                                                           uint32_t default_uarch_index,
                                                           uint32_t max_uarch_index,
                                                           size_t range_i,
                                                           size_t range_j,
                                                           size_t range_k,
                                                           size_t tile_j,
                                                           size_t tile_k,
                                                           uint32_t flags);

/**
 * Calls `function(context, thread, i, j, k, size_j, size_k)` for each run of tiles.
 */
void pthreadpool_parallelize_3d_tile_2d_dynamic_with_thread(pthreadpool_t threadpool,
                                                            pthreadpool_task_3d_tile_2d_dynamic_with_id_t function,
                                                            void *context,
                                                            size_t range_i,
                                                            size_t range_j,
                                                            size_t range_k,
                                                            size_t tile_j,
                                                            size_t tile_k,
                                                            uint32_t flags);

/**
 * Calls `function(context, uarch_index, i, j, k, size_j, size_k)` for each tile.
 */
void pthreadpool_parallelize_3d_tile_2d_with_uarch(pthreadpool_t threadpool,
                                                   pthreadpool_task_3d_tile_2d_with_id_t function,
                                                   void *context,
                                                   uint32_t default_uarch_index,
                                                   uint32_t max_uarch_index,
                                                   size_t range_i,
                                                   size_t range_j,
                                                   size_t range_k,
                                                   size_t tile_j,
                                                   size_t tile_k,
                                                   uint32_t flags);

/**
 * Calls `function(context, i, j, k, l)` for each index.
 */
void pthreadpool_parallelize_4d(pthreadpool_t threadpool,
                                pthreadpool_task_4d_t function,
                                void *context,
                                size_t range_i,
                                size_t range_j,
                                size_t range_k,
                                size_t range_l,
                                uint32_t flags);

/**
 * Calls `function(context, i, j, k, l, size_l)` for each tile.
 */
void pthreadpool_parallelize_4d_tile_1d(pthreadpool_t threadpool,
                                        pthreadpool_task_4d_tile_1d_t function,
                                        void *context,
                                        size_t range_i,
                                        size_t range_j,
                                        size_t range_k,
                                        size_t range_l,
                                        size_t tile_l,
                                        uint32_t flags);

/**
 * Calls `function(context, i, j, k, l, size_k, size_l)` for each tile.
 */
void pthreadpool_parallelize_4d_tile_2d(pthreadpool_t threadpool,
                                        pthreadpool_task_4d_tile_2d_t function,
                                        void *context,
                                        size_t range_i,
                                        size_t range_j,
                                        size_t range_k,
                                        size_t range_l,
                                        size_t tile_k,
                                        size_t tile_l,
                                        uint32_t flags);

/**
 * Calls `function(context, uarch_index, i, j, k, l, size_k, size_l)` for each tile.
 */
void pthreadpool_parallelize_4d_tile_2d_with_uarch(pthreadpool_t threadpool,
                                                   pthreadpool_task_4d_tile_2d_with_id_t function,
                                                   void *context,
                                                   uint32_t default_uarch_index,
                                                   uint32_t max_uarch_index,
                                                   size_t range_i,
                                                   size_t range_j,
                                                   size_t range_k,
                                                   size_t range_l,
                                                   size_t tile_k,
                                                   size_t tile_l,
                                                   uint32_t flags);

/**
 * Calls `function(context, i, j, k, l, size_k, size_l)` for each run of tiles.
 */
void pthreadpool_parallelize_4d_tile_2d_dynamic(pthreadpool_t threadpool,
                                                pthreadpool_task_4d_tile_2d_dynamic_t function,
                                                void *context,
                                                size_t range_i,
                                                size_t range_j,
                                                size_t range_k,
                                                size_t range_l,
                                                size_t tile_k,
                                                size_t tile_l,
                                                uint32_t flags);

/**
 * Calls `function(context, uarch_index, i, j, k, l, size_k, size_l)` for each run of tiles.
 */
void pthreadpool_parallelize_4d_tile_2d_dynamic_with_uarch(pthreadpool_t threadpool,
                                                           pthreadpool_task_4d_tile_2d_dynamic_with_id_t function,
                                                           void *context,
                                                           uint32_t default_uarch_index,
                                                           uint32_t max_uarch_index,
                                                           size_t range_i,
                                                           size_t range_j,
                                                           size_t range_k,
                                                           size_t range_l,
                                                           size_t tile_k,
                                                           size_t tile_l,
                                                           uint32_t flags);

/**
 * Calls `function(context, i, j, k, l, m)` for each index.
 */
void pthreadpool_parallelize_5d(pthreadpool_t threadpool,
                                pthreadpool_task_5d_t function,
                                void *context,
                                size_t range_i,
                                size_t range_j,
                                size_t range_k,
                                size_t range_l,
                                size_t range_m,
                                uint32_t flags);

/**
 * Calls `function(context, i, j, k, l, m, size_m)` for each tile.
 */
void pthreadpool_parallelize_5d_tile_1d(pthreadpool_t threadpool,
                                        pthreadpool_task_5d_tile_1d_t function,
                                        void *context,
                                        size_t range_i,
                                        size_t range_j,
                                        size_t range_k,
                                        size_t range_l,
                                        size_t range_m,
                                        size_t tile_m,
                                        uint32_t flags);

/**
 * Calls `function(context, i, j, k, l, m, size_l, size_m)` for each tile.
 */
void pthreadpool_parallelize_5d_tile_2d(pthreadpool_t threadpool,
                                        pthreadpool_task_5d_tile_2d_t function,
                                        void *context,
                                        size_t range_i,
                                        size_t range_j,
                                        size_t range_k,
                                        size_t range_l,
                                        size_t range_m,
                                        size_t tile_l,
                                        size_t tile_m,
                                        uint32_t flags);

/**
 * Calls `function(context, i, j, k, l, m, n)` for each index.
 */
void pthreadpool_parallelize_6d(pthreadpool_t threadpool,
                                pthreadpool_task_6d_t function,
                                void *context,
                                size_t range_i,
                                size_t range_j,
                                size_t range_k,
                                size_t range_l,
                                size_t range_m,
                                size_t range_n,
                                uint32_t flags);

/**
 * Calls `function(context, i, j, k, l, m, n, size_n)` for each tile.
 */
void pthreadpool_parallelize_6d_tile_1d(pthreadpool_t threadpool,
                                        pthreadpool_task_6d_tile_1d_t function,
                                        void *context,
                                        size_t range_i,
                                        size_t range_j,
                                        size_t range_k,
                                        size_t range_l,
                                        size_t range_m,
                                        size_t range_n,
                                        size_t tile_n,
                                        uint32_t flags);

/**
 * Calls `function(context, i, j, k, l, m, n, size_m, size_n)` for each tile.
 */
void pthreadpool_parallelize_6d_tile_2d(pthreadpool_t threadpool,
                                        pthreadpool_task_6d_tile_2d_t function,
                                        void *context,
                                        size_t range_i,
                                        size_t range_j,
                                        size_t range_k,
                                        size_t range_l,
                                        size_t range_m,
                                        size_t range_n,
                                        size_t tile_m,
                                        size_t tile_n,
                                        uint32_t flags);

#if !defined(PTHREADPOOL_NO_DEPRECATED_API)
/**
 * Calls `function(argument, i)` for each index.
 */
PTHREADPOOL_DEPRECATED
void pthreadpool_compute_1d(pthreadpool_t threadpool,
                            pthreadpool_function_1d_t function,
                            void *argument,
                            size_t range);
#endif

#if !defined(PTHREADPOOL_NO_DEPRECATED_API)
/**
 * Calls `function(argument, i, size)` for each tile.
 */
PTHREADPOOL_DEPRECATED
void pthreadpool_compute_1d_tiled(pthreadpool_t threadpool,
                                  pthreadpool_function_1d_tiled_t function,
                                  void *argument,
                                  size_t range,
                                  size_t tile);
#endif

#if !defined(PTHREADPOOL_NO_DEPRECATED_API)
/**
 * Calls `function(argument, i, j)` for each index.
 */
PTHREADPOOL_DEPRECATED
void pthreadpool_compute_2d(pthreadpool_t threadpool,
                            pthreadpool_function_2d_t function,
                            void *argument,
                            size_t range_i,
                            size_t range_j);
#endif

#if !defined(PTHREADPOOL_NO_DEPRECATED_API)
/**
 * Calls `function(argument, i, j, size_i, size_j)` for each tile.
 */
PTHREADPOOL_DEPRECATED
void pthreadpool_compute_2d_tiled(pthreadpool_t threadpool,
                                  pthreadpool_function_2d_tiled_t function,
                                  void *argument,
                                  size_t range_i,
                                  size_t range_j,
                                  size_t tile_i,
                                  size_t tile_j);
#endif

#if !defined(PTHREADPOOL_NO_DEPRECATED_API)
/**
 * Calls `function(argument, i, j, k, size_i, size_j, size_k)` for each tile.
 */
PTHREADPOOL_DEPRECATED
void pthreadpool_compute_3d_tiled(pthreadpool_t threadpool,
                                  pthreadpool_function_3d_tiled_t function,
                                  void *argument,
                                  size_t range_i,
                                  size_t range_j,
                                  size_t range_k,
                                  size_t tile_i,
                                  size_t tile_j,
                                  size_t tile_k);
#endif

#if !defined(PTHREADPOOL_NO_DEPRECATED_API)
/**
 * Calls `function(argument, i, j, k, l, size_i, size_j, size_k, size_l)` for each tile.
 */
PTHREADPOOL_DEPRECATED
void pthreadpool_compute_4d_tiled(pthreadpool_t threadpool,
                                  pthreadpool_function_4d_tiled_t function,
                                  void *argument,
                                  size_t range_i,
                                  size_t range_j,
                                  size_t range_k,
                                  size_t range_l,
                                  size_t tile_i,
                                  size_t tile_j,
                                  size_t tile_k,
                                  size_t tile_l);
#endif

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#ifdef __cplusplus

namespace libpthreadpool {
namespace detail {

// A C task that calls the functor which its context points to.
template <class Functor, class Task>
struct Adapter;

template <class Functor, class... Index>
struct Adapter<Functor, void (*)(void*, Index...)> {
  static void call(void* functor, Index... index) {
    (*static_cast<const Functor*>(functor))(index...);
  }
};

// Spelling out the types picks the C function from among the overloads of its name.
template <class Task, class... Argument>
struct Loop {
  typedef void (*Function)(pthreadpool_t, Task, void*, Argument...);
};

template <class Task, class Functor, class... Argument>
inline void run(typename Loop<Task, Argument...>::Function loop, pthreadpool_t threadpool,
                const Functor& functor, Argument... argument) {
  void* context = const_cast<void*>(static_cast<const void*>(&functor));
  loop(threadpool, &Adapter<Functor, Task>::call, context, argument...);
}

}  // namespace detail
}  // namespace libpthreadpool

// Derive from this to lend a pool your threads:
// pthreadpool_create_v2(&executor, executor.GetContext(), max_num_threads).
class PthreadpoolExecutor : public pthreadpool_executor {
 public:
  using TaskFunction = void (*)(void*);

  PthreadpoolExecutor() : pthreadpool_executor{&CallNumThreads, &CallSchedule} {}
  virtual ~PthreadpoolExecutor() = default;

  void* GetContext() { return this; }

  // Returns how many tasks can run at once.
  virtual int NumThreads() = 0;

  // Has task(context) run at most once.
  virtual void Schedule(void* context, TaskFunction task) = 0;

 private:
  static int CallNumThreads(void* self) {
    return static_cast<PthreadpoolExecutor*>(self)->NumThreads();
  }

  static void CallSchedule(void* self, void* context, TaskFunction task) {
    static_cast<PthreadpoolExecutor*>(self)->Schedule(context, task);
  }
};

// Each overload calls `functor` with the arguments that the C function passes after the context.

template <class Functor>
inline void pthreadpool_parallelize_1d(
    pthreadpool_t threadpool, const Functor& functor, size_t range, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_1d_t>(
      pthreadpool_parallelize_1d, threadpool, functor, range, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_1d_tile_1d(
    pthreadpool_t threadpool, const Functor& functor, size_t range, size_t tile, uint32_t flags = 0)
    {
  libpthreadpool::detail::run<pthreadpool_task_1d_tile_1d_t>(
      pthreadpool_parallelize_1d_tile_1d, threadpool, functor, range, tile, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_1d_tile_1d_dynamic(
    pthreadpool_t threadpool, const Functor& functor, size_t range, size_t tile, uint32_t flags = 0)
    {
  libpthreadpool::detail::run<pthreadpool_task_1d_tile_1d_dynamic_t>(
      pthreadpool_parallelize_1d_tile_1d_dynamic, threadpool, functor, range, tile, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_2d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_2d_t>(
      pthreadpool_parallelize_2d, threadpool, functor, range_i, range_j, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_2d_tile_1d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j, size_t tile_j,
    uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_2d_tile_1d_t>(
      pthreadpool_parallelize_2d_tile_1d, threadpool, functor, range_i, range_j, tile_j, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_2d_tile_1d_dynamic(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j, size_t tile_j,
    uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_2d_tile_1d_dynamic_t>(
      pthreadpool_parallelize_2d_tile_1d_dynamic, threadpool, functor, range_i, range_j, tile_j,
      flags);
}

template <class Functor>
inline void pthreadpool_parallelize_2d_tile_2d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j, size_t tile_i,
    size_t tile_j, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_2d_tile_2d_t>(
      pthreadpool_parallelize_2d_tile_2d, threadpool, functor, range_i, range_j, tile_i, tile_j,
      flags);
}

template <class Functor>
inline void pthreadpool_parallelize_2d_tile_2d_dynamic(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j, size_t tile_i,
    size_t tile_j, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_2d_tile_2d_dynamic_t>(
      pthreadpool_parallelize_2d_tile_2d_dynamic, threadpool, functor, range_i, range_j, tile_i,
      tile_j, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_3d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_3d_t>(
      pthreadpool_parallelize_3d, threadpool, functor, range_i, range_j, range_k, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_3d_tile_1d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t tile_k, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_3d_tile_1d_t>(
      pthreadpool_parallelize_3d_tile_1d, threadpool, functor, range_i, range_j, range_k, tile_k,
      flags);
}

template <class Functor>
inline void pthreadpool_parallelize_3d_tile_2d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t tile_j, size_t tile_k, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_3d_tile_2d_t>(
      pthreadpool_parallelize_3d_tile_2d, threadpool, functor, range_i, range_j, range_k, tile_j,
      tile_k, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_3d_tile_2d_dynamic(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t tile_j, size_t tile_k, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_3d_tile_2d_dynamic_t>(
      pthreadpool_parallelize_3d_tile_2d_dynamic, threadpool, functor, range_i, range_j, range_k,
      tile_j, tile_k, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_4d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_4d_t>(
      pthreadpool_parallelize_4d, threadpool, functor, range_i, range_j, range_k, range_l, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_4d_tile_1d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, size_t tile_l, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_4d_tile_1d_t>(
      pthreadpool_parallelize_4d_tile_1d, threadpool, functor, range_i, range_j, range_k, range_l,
      tile_l, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_4d_tile_2d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, size_t tile_k, size_t tile_l, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_4d_tile_2d_t>(
      pthreadpool_parallelize_4d_tile_2d, threadpool, functor, range_i, range_j, range_k, range_l,
      tile_k, tile_l, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_4d_tile_2d_dynamic(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, size_t tile_k, size_t tile_l, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_4d_tile_2d_dynamic_t>(
      pthreadpool_parallelize_4d_tile_2d_dynamic, threadpool, functor, range_i, range_j, range_k,
      range_l, tile_k, tile_l, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_5d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, size_t range_m, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_5d_t>(
      pthreadpool_parallelize_5d, threadpool, functor, range_i, range_j, range_k, range_l, range_m,
      flags);
}

template <class Functor>
inline void pthreadpool_parallelize_5d_tile_1d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, size_t range_m, size_t tile_m, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_5d_tile_1d_t>(
      pthreadpool_parallelize_5d_tile_1d, threadpool, functor, range_i, range_j, range_k, range_l,
      range_m, tile_m, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_5d_tile_2d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, size_t range_m, size_t tile_l, size_t tile_m,
    uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_5d_tile_2d_t>(
      pthreadpool_parallelize_5d_tile_2d, threadpool, functor, range_i, range_j, range_k, range_l,
      range_m, tile_l, tile_m, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_6d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, size_t range_m, size_t range_n, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_6d_t>(
      pthreadpool_parallelize_6d, threadpool, functor, range_i, range_j, range_k, range_l, range_m,
      range_n, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_6d_tile_1d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, size_t range_m, size_t range_n, size_t tile_n,
    uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_6d_tile_1d_t>(
      pthreadpool_parallelize_6d_tile_1d, threadpool, functor, range_i, range_j, range_k, range_l,
      range_m, range_n, tile_n, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_6d_tile_2d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, size_t range_m, size_t range_n, size_t tile_m, size_t tile_n,
    uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_6d_tile_2d_t>(
      pthreadpool_parallelize_6d_tile_2d, threadpool, functor, range_i, range_j, range_k, range_l,
      range_m, range_n, tile_m, tile_n, flags);
}

#endif  // __cplusplus

#endif /* PTHREADPOOL_H_ */

/* Made from src/ffi by `make headers`. Do not edit. */

#ifndef PTHREADPOOL_EXT_H_
#define PTHREADPOOL_EXT_H_

#include "pthreadpool.h"

/* A flag that caps the threads of one loop, and keeps their ids below `n`, which is at most 65,535.
 * Zero means no cap. A nested loop keeps its thread's id. Other implementations ignore the flag. */
#define PTHREADPOOL_FLAG_MAX_THREADS(n) ((uint32_t)(n) << 16)

/**
 * The options of a pool. Zero a whole struct, set `size`, and then the options that you want.
 * Later versions add fields at the end, for which zero means the default.
 */
struct pthreadpool_options {
  /**
   * `sizeof(struct pthreadpool_options)`.
   */
  size_t size;
  /**
   * The count, with the caller. 0 means the processors.
   */
  size_t threads_count;
  /**
   * Pins the workers: "off"; "cores", for one on each core, fastest first, before any core gets a
   * second; or a list of processors such as "4-7,9". The caller is never pinned. A pinned pool has
   * its own threads, whatever `PTHREADPOOL_HOST` says. NULL or "" leaves it to `PTHREADPOOL_PIN`.
   */
  const char *pin;
};

/**
 * A host's blocking loop. It calls `task(context, index)` once for each index below `count`, on
 * any threads and in any order, and returns after the last.
 *
 * Only the thread that called the pool calls it. If it fails, it may return or throw without
 * starting some of the tasks. After a return, that thread does their work.
 */
typedef void (*pthreadpool_host_loop_t)(void *host_context,
                                        size_t count,
                                        void (*task)(void *context, size_t index),
                                        void *context);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Returns this library's version, such as "1.2.3". The string is static.
 *
 * No other implementation has this function, so looking it up with `dlsym` tells whether a
 * preload took effect.
 */
const char *pthreadpool_get_version(void);

/**
 * `pthreadpool_create` with options, which win over the environment and are not kept. NULL means
 * the defaults.
 *
 * Also fails with `EINVAL` if `size` is too small, a field that this version lacks is not zero, or
 * `pin` makes no sense or lists no processor that this thread may use.
 */
pthreadpool_t pthreadpool_create_with_options(const struct pthreadpool_options *options);

/**
 * Creates a pool that starts no thread, and runs on those of `loop`. It asks for at most
 * `threads_count` tasks (0 means the processors), and balances the items among them itself.
 *
 * A call that is too small to share skips the host, unless it is a non-dynamic one of exactly as
 * many items as the count. Other items must not wait for each other. An exception that leaves a
 * task inside the host's loop ends the process.
 *
 * Fails as `pthreadpool_create` does, and with `EINVAL` if `loop` is NULL.
 */
pthreadpool_t pthreadpool_create_hosted(pthreadpool_host_loop_t loop,
                                        void *host_context,
                                        size_t threads_count);

/**
 * `pthreadpool_parallelize_1d_tile_1d_dynamic`, with a guess of how many nanoseconds the whole
 * range takes on one thread.
 *
 * The guess decides how many threads the first call gets. What the pool then measures takes its
 * place, for all calls with this function and about this range and guess.
 */
void pthreadpool_parallelize_1d_tile_1d_dynamic_with_cost(pthreadpool_t threadpool,
                                                          pthreadpool_task_1d_tile_1d_dynamic_t function,
                                                          void *context,
                                                          size_t range,
                                                          size_t tile,
                                                          uint64_t nanoseconds,
                                                          uint32_t flags);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif /* PTHREADPOOL_EXT_H_ */

/* Made from src/ffi by `make headers`. Do not edit. */

#ifndef PTHREADPOOL_EXT_H_
#define PTHREADPOOL_EXT_H_

#include "pthreadpool.h"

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

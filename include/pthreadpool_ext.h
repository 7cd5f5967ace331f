/* Made from src/ffi by `make headers`. Do not edit. */

#ifndef PTHREADPOOL_EXT_H_
#define PTHREADPOOL_EXT_H_

#include "pthreadpool.h"

/* A flag that caps the threads of one loop, and keeps their ids below `n`, which is at most 65,535.
 * Zero means no cap. A nested loop keeps its thread's id. Other implementations ignore the flag. */
#define PTHREADPOOL_FLAG_MAX_THREADS(n) ((uint32_t)(n) << 16)

/**
 * A spin limit: as long as the gaps between recent loops were, from 40 to 450 microseconds.
 */
#define PTHREADPOOL_SPIN_AUTO -1

/**
 * A spin limit of zero, for an option in which 0 means "not set".
 */
#define PTHREADPOOL_SPIN_NEVER -2

/**
 * Keeps counters, even if no report or trace needs them.
 */
#define PTHREADPOOL_OPTION_COUNTERS 1

/**
 * Callers only wait: every item runs on a worker, and every id is a worker's. That makes each loop
 * slower, by two hand-overs between threads.
 */
#define PTHREADPOOL_OPTION_CALLER_WAITS 2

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

/**
 * What a pool, or one of its loops, has done so far. Later versions add fields at the end.
 */
struct pthreadpool_counters {
  /**
   * Calls that one thread ran by itself.
   */
  uint64_t inline_calls;
  /**
   * Calls to which further threads were invited.
   */
  uint64_t shared_calls;
  /**
   * How many threads ran items, summed over the calls.
   */
  uint64_t threads_used;
  /**
   * The calls' length, without waits for other callers.
   */
  uint64_t call_ns;
  /**
   * Time in tasks, summed over the threads.
   */
  uint64_t task_ns;
  /**
   * Each call's length times the threads that it invited. `task_ns` over this is the balance.
   */
  uint64_t invited_ns;
  /**
   * How much shorter the calls would be if all threads that can run at once had equal parts.
   */
  uint64_t lost_ns;
  /**
   * How often a thread took items from another's share.
   */
  uint64_t steals;
  /**
   * Time that helpers were awake outside tasks. Zero for a loop.
   */
  uint64_t spinning_ns;
  /**
   * Time that helpers slept. Zero for a loop.
   */
  uint64_t parked_ns;
  /**
   * How often a helper was started, borrowed or woken. Zero for a loop.
   */
  uint64_t wake_ups;
};

/**
 * Takes one loop's figures, which last until it returns. `task` is the function's symbol, or else its
 * module and offset. `shape` has the ranges, each tiled one over its tile: "96/32 x 784/7".
 */
typedef void (*pthreadpool_loop_visitor_t)(void *context,
                                           const char *task,
                                           const char *shape,
                                           const struct pthreadpool_counters *counters);

/**
 * Runs on the worker that holds the id `thread`. It must not throw.
 */
typedef void (*pthreadpool_worker_hook_t)(void *context, size_t thread);

/**
 * The options of a pool. Zero a whole struct, set `size`, and then the options that you want.
 * Later versions add fields at the end, for which zero means the default.
 *
 * `pin`, `stack_size`, `thread_name`, the hooks and `PTHREADPOOL_OPTION_CALLER_WAITS` are about
 * workers. A host has none, and they keep the pool off `PTHREADPOOL_HOST`.
 */
struct pthreadpool_options {
  /**
   * `sizeof(struct pthreadpool_options)`.
   */
  size_t size;
  /**
   * The count, with the caller unless that only waits. 0 means the processors.
   */
  size_t threads_count;
  /**
   * Pins the workers: "off"; "cores", for one on each core, fastest first, before any core gets a
   * second; or a list of processors such as "4-7,9". The caller is never pinned. NULL or "" leaves
   * it to `PTHREADPOOL_PIN`.
   */
  const char *pin;
  /**
   * As for `pthreadpool_set_spin_limit`, but 0 leaves it to `PTHREADPOOL_SPIN_US`.
   */
  int32_t spin_limit_us;
  /**
   * Any of the `PTHREADPOOL_OPTION_` flags.
   */
  uint32_t flags;
  /**
   * Each worker's stack has at least this many bytes, from 16 KiB to 1 GiB. 0 leaves it to the
   * platform.
   */
  size_t stack_size;
  /**
   * The workers' name, of at most 15 bytes. NULL or "" means "pthreadpool".
   */
  const char *thread_name;
  /**
   * Each worker calls it when it starts, which is when a loop first needs it. If callers only wait,
   * worker 0 starts with the pool.
   */
  pthreadpool_worker_hook_t on_worker_start;
  /**
   * Each worker calls it when it ends, which `pthreadpool_destroy` waits for. It must not use the
   * pool.
   */
  pthreadpool_worker_hook_t on_worker_end;
  /**
   * For both hooks.
   */
  void *hook_context;
  /**
   * A host, as for `pthreadpool_create_v2`.
   */
  const struct pthreadpool_executor *executor;
  /**
   * Or a host as for `pthreadpool_create_hosted`.
   */
  pthreadpool_host_loop_t host_loop;
  /**
   * For either host.
   */
  void *host_context;
};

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

/**
 * Fills `counters`, of `size` bytes, with what the pool has done so far. Fields that this version
 * lacks become zero. Any thread may call this at any time; a loop counts once it has ended.
 *
 * Returns false, and gives zeros, unless `PTHREADPOOL_OPTION_COUNTERS`, `PTHREADPOOL_REPORT` or
 * `PTHREADPOOL_TRACE` has the pool count.
 */
bool pthreadpool_get_counters(pthreadpool_t threadpool,
                              struct pthreadpool_counters *counters,
                              size_t size);

/**
 * Calls `visitor` for each loop that the pool has run, in the order in which the process first ran
 * them. A loop is one task over one shape. This reads symbols from files, so it is slow.
 *
 * Returns false if the pool does not count.
 */
bool pthreadpool_visit_loop_counters(pthreadpool_t threadpool,
                                     pthreadpool_loop_visitor_t visitor,
                                     void *context);

/**
 * `pthreadpool_create` with options, which are copied. NULL means the defaults. An option that is
 * set wins over the environment, but `PTHREADPOOL_THREADS` caps the count.
 *
 * Also fails with `EINVAL` if `size` is too small, a field or flag that this version lacks is set, an
 * option makes no sense, `pin` lists no processor that this thread may use, or a host comes with
 * another or with an option about workers. Fails with `EAGAIN` if callers are to wait, and the system
 * refuses the first worker.
 */
pthreadpool_t pthreadpool_create_with_options(const struct pthreadpool_options *options);

/**
 * Sets how many microseconds an idle helper spins before it sleeps, or `PTHREADPOOL_SPIN_AUTO`. It
 * never spins for more than 90 ms, nor while another thread wants its processor, and an executor's
 * thread goes back sooner. Any thread may call this at any time.
 *
 * Returns false, and changes nothing, for a NULL pool or a limit that makes no sense.
 */
bool pthreadpool_set_spin_limit(pthreadpool_t threadpool, int32_t microseconds);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif /* PTHREADPOOL_EXT_H_ */

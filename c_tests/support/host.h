/* A host runtime with a task queue, to serve as an executor or through a blocking loop. */
#ifndef HOST_H_
#define HOST_H_

#include <pthreadpool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum host_manner {
  /* Its threads run the tasks. */
  HOST_THREADS,
  /* It runs each task inside `schedule`. */
  HOST_INLINE,
  /* It keeps the tasks until it is destroyed. */
  HOST_LATE,
};

struct host* host_create(size_t threads, enum host_manner manner);
/* Runs what is queued, and joins the threads. */
void host_destroy(struct host* host);

struct pthreadpool_executor host_executor(void);
pthreadpool_t host_pool(struct host* host, size_t max_threads);

/* A blocking loop: index 0 runs on this thread, and the others are queued. */
void host_loop(void* host, size_t count, void (*task)(void*, size_t), void* context);

/* Runs what is queued, on this thread, as a forked child of the host's process might. */
void host_drain(struct host* host);

/* Queues a task of the host's own. */
void host_schedule(void* host, void* context, void (*task)(void*));
size_t host_scheduled(struct host* host);
/* Waits until every task has returned. */
void host_await_idle(struct host* host);

#ifdef __cplusplus
}
#endif

#endif

/* PTHREADPOOL_OPTION_CALLER_WAITS. The cases that go through every kind of pool cover it too. */
#include <stdlib.h>

#include "options.h"
#include "process.h"
#include "shapes.h"

static _Thread_local bool is_caller;

static pthreadpool_t waiting(size_t threads) {
  is_caller = true;
  return POOL_WITH(.threads_count = threads, .flags = PTHREADPOOL_OPTION_CALLER_WAITS);
}

static void expect_worker(struct call* call, const struct visit* visit) {
  CHECK_THAT(!is_caller, "%s", call->shape->name);
  for (size_t i = 0; i < visit->size[call->shape->rank - 1]; i++) increment(call->data);
}

static void call_each_shape(pthreadpool_t pool, uint32_t flags) {
  FOR_EACH_SHAPE (shape) {
    /* The first call at a site is shared, and later ones would run inline. */
    for (size_t round = 0; round < 9; round++) {
      size_t done = 0;
      struct call call = row_call(shape, pool, 1 + round % 3, expect_worker, &done);
      call.flags = flags;
      shape->run(&call);
      CHECK(done == 1 + round % 3);
    }
  }
}

OWN_CASE(nothing_runs_on_a_caller_that_waits) {
  for (size_t threads = 1; threads < 4; threads++) {
    const pthreadpool_t pool = waiting(threads);
    call_each_shape(pool, 0);
    call_each_shape(pool, PTHREADPOOL_FLAG_MAX_THREADS(1) | PTHREADPOOL_FLAG_YIELD_WORKERS);
    pthreadpool_set_threads_count(pool, 1);
    call_each_shape(pool, 0);
    pthreadpool_destroy(pool);
  }
}

static void note_id(void* seen, size_t thread) {
  CHECK(!is_caller);
  increment((size_t*)seen + thread);
}

static void expect_every_id(void* pool) {
  size_t seen[3] = {0};
  meet(pool, 0, note_id, seen);
  CHECK(seen[0] == 1 && seen[1] == 1 && seen[2] == 1 && count_workers().workers == 3);
}

OWN_CASE(as_many_workers_as_the_count_hold_every_id) {
  const pthreadpool_t pool = waiting(3);
  CHECK(pthreadpool_get_threads_count(pool) == 3);
  expect_every_id(pool);
  pthreadpool_destroy(pool);
}

static void destroy_and_exit(void* pool, size_t thread) {
  if (thread != 0) return;
  pthreadpool_destroy(pool);
  _Exit(7);
}

static void exit_in_task(void* unused) {
  const pthreadpool_t pool = waiting(2);
  meet(pool, 0, destroy_and_exit, pool);
  (void)unused;
}

OWN_CASE(the_first_workers_task_may_destroy_the_pool_as_exit_does) {
  expect_exit(7, exit_in_task, NULL);
}

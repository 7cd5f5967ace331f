/* Pools on a host that queues tasks. */
#include <pthread.h>

#include "cases.h"
#include "host.h"
#include "process.h"

COMMON_CASE(the_count_is_capped_by_the_executors_threads_plus_one) {
  struct host* host = host_create(3, HOST_THREADS);
  const size_t asked_and_got[][2] = {{2, 2}, {4, 4}, {100, 4}};
  for (size_t i = 0; i < COUNT_OF(asked_and_got); i++) {
    const pthreadpool_t pool = host_pool(host, asked_and_got[i][0]);
    CHECK(pthreadpool_get_threads_count(pool) == asked_and_got[i][1]);
    pthreadpool_destroy(pool);
  }
  host_destroy(host);
}

COMMON_CASE(a_null_executor_means_own_threads) {
  const pthreadpool_t pool = pthreadpool_create_v2(NULL, NULL, 3);
  CHECK(pthreadpool_get_threads_count(pool) == 3);
  pthreadpool_release_executor_threads(pool);
  meet(pool, 0, NULL, NULL);
  pthreadpool_destroy(pool);
}

OWN_CASE(threads_are_borrowed_on_demand_and_given_back) {
  struct host* host = host_create(3, HOST_THREADS);
  const pthreadpool_t pool = host_pool(host, SIZE_MAX);
  CHECK(host_scheduled(host) == 0);
  for (int round = 0; round < 20; round++) {
    meet(pool, 0, NULL, NULL);
    if (round % 2) pthreadpool_release_executor_threads(pool);
    if (round % 4 < 2) host_await_idle(host);
  }
  CHECK(host_scheduled(host) >= 3 && count_workers().workers == 0);
  pthreadpool_release_executor_threads(NULL);
  pthreadpool_destroy(pool);
  host_destroy(host);
}

static void expect_callers_id(void* unused, size_t thread, size_t item) {
  CHECK_THAT(thread == 0 && unused == NULL, "item %zu ran on the caller under another id", item);
}

OWN_CASE(a_host_may_run_tasks_at_once) {
  struct host* host = host_create(3, HOST_INLINE);
  const pthreadpool_t pool = host_pool(host, 4);
  run_calls(pool);
  pthreadpool_parallelize_1d_with_thread(pool, expect_callers_id, NULL, 1000, 0);
  CHECK(host_scheduled(host) != 0);
  pthreadpool_destroy(pool);
  host_destroy(host);
}

OWN_CASE(a_host_may_run_tasks_after_destroy_and_its_queue_does_not_grow) {
  struct host* host = host_create(3, HOST_LATE);
  const pthreadpool_t pool = host_pool(host, 4);
  run_calls(pool);
  pthreadpool_destroy(pool);
  CHECK(host_scheduled(host) >= 1 && host_scheduled(host) <= 3);
  host_destroy(host);
}

static void schedule_first_inline(void* host, void* context, void (*task)(void*)) {
  static size_t tasks;
  if (increment(&tasks) == 1) {
    task(context);
  } else {
    host_schedule(host, context, task);
  }
}

OWN_CASE(a_task_that_ran_at_once_is_queued_again) {
  struct host* host = host_create(1, HOST_THREADS);
  struct pthreadpool_executor executor = {host_executor().num_threads, schedule_first_inline};
  const pthreadpool_t pool = pthreadpool_create_v2(&executor, host, 2);
  meet(pool, 0, NULL, NULL);
  pthreadpool_destroy(pool);
  host_destroy(host);
}

static void use_pool_of(void* host) {
  const pthreadpool_t pool = host_pool(host, 2);
  run_calls(pool);
  pthreadpool_destroy(pool);
}

OWN_CASE(the_caller_may_be_the_hosts_only_thread) {
  struct host* host = host_create(1, HOST_THREADS);
  host_schedule(host, host, use_pool_of);
  host_await_idle(host);
  CHECK(host_scheduled(host) == 2);
  host_destroy(host);
}

COMMON_CASE(update_executor_says_whether_anything_changed) {
  struct host *first = host_create(2, HOST_THREADS), *second = host_create(2, HOST_THREADS);
  struct pthreadpool_executor executor = host_executor();
  const pthreadpool_t pool = host_pool(first, 3);
  CHECK(!pthreadpool_update_executor(pool, &executor, first));
  CHECK(pthreadpool_update_executor(pool, &executor, second));
  meet(pool, 0, NULL, NULL);
  CHECK(host_scheduled(first) == 0 && host_scheduled(second) >= 2);
  pthreadpool_destroy(pool);
  host_destroy(first);
  host_destroy(second);
}

OWN_CASE(update_executor_keeps_the_count_and_lets_the_old_host_go) {
  struct pthreadpool_executor executor = host_executor();
  struct host* host = host_create(2, HOST_LATE);
  const pthreadpool_t pool = host_pool(host, 8);
  for (size_t threads = 2; threads < 8; threads++) {
    struct host* next = host_create(threads, HOST_THREADS);
    run_calls(pool);
    CHECK(pthreadpool_update_executor(pool, &executor, next));
    host_destroy(host);
    host = next;
    CHECK(pthreadpool_get_threads_count(pool) == 3);
    meet(pool, 0, NULL, NULL);
  }
  pthreadpool_destroy(pool);
  host_destroy(host);
}

static void expect_no_update(void* pool, size_t thread) {
  struct pthreadpool_executor executor = host_executor();
  CHECK(!pthreadpool_update_executor(pool, &executor, &thread));
}

OWN_CASE(update_executor_changes_nothing_where_it_cannot) {
  struct host* host = host_create(1, HOST_THREADS);
  const pthreadpool_t own = pthreadpool_create(2), borrowing = host_pool(host, 2);
  expect_no_update(NULL, 0);
  expect_no_update(own, 0);
  CHECK(!pthreadpool_update_executor(borrowing, NULL, NULL));
  meet(borrowing, 0, expect_no_update, borrowing);
  meet(own, 0, NULL, NULL);
  pthreadpool_destroy(own);
  pthreadpool_destroy(borrowing);
  host_destroy(host);
}

static size_t finished;

static void await_finish(void* unused) {
  (void)unused;
  await_count(&finished, 1);
}

OWN_CASE(a_task_that_runs_late_serves_a_later_call) {
  struct host* host = host_create(1, HOST_THREADS);
  const pthreadpool_t pool = host_pool(host, 2);
  host_schedule(host, NULL, await_finish);
  run_calls(pool);
  CHECK(host_scheduled(host) == 2);
  increment(&finished);
  meet(pool, 0, NULL, NULL);
  pthreadpool_destroy(pool);
  host_destroy(host);
}

static void* call_for_a_while(void* pool) {
  for (int round = 0; round < 10; round++) run_calls(pool);
  increment(&finished);
  return NULL;
}

/* A host that is called after `host_destroy` fails the test. */
OWN_CASE(another_thread_may_swap_the_executor_and_destroy_the_old_host) {
  struct pthreadpool_executor executor = host_executor();
  struct host* host = host_create(3, HOST_THREADS);
  const pthreadpool_t pool = host_pool(host, 4);
  const pthread_t callers[] = {start_thread(call_for_a_while, pool),
                               start_thread(call_for_a_while, pool)};
  for (size_t round = 0; round < 30 || read_count(&finished) < COUNT_OF(callers); round++) {
    struct host* next = host_create(round % 4 + 1, (enum host_manner)(round % 3));
    CHECK(pthreadpool_update_executor(pool, &executor, next));
    host_destroy(host);
    host = next;
  }
  for (size_t i = 0; i < COUNT_OF(callers); i++) pthread_join(callers[i], NULL);
  pthreadpool_destroy(pool);
  host_destroy(host);
}

static void use_pool(void* pool) {
  run_calls(pool);
  increment(&finished);
}

static void note_run(void* runs) { increment(runs); }

OWN_CASE(a_stream_of_small_calls_does_not_starve_a_hosts_own_task) {
  struct host* host = host_create(1, HOST_THREADS);
  const pthreadpool_t pool = host_pool(host, 2);
  for (size_t runs = 0, round = 0; round < 50; round++) {
    for (size_t call = 0; call <= 10000 || read_count(&runs) == round; call++) {
      if (call == 10000) host_schedule(host, &runs, note_run);
      pthreadpool_parallelize_1d(pool, do_nothing, NULL, 32, 0);
    }
  }
  pthreadpool_destroy(pool);
  host_destroy(host);
}

OWN_CASE(all_of_a_hosts_threads_may_call_one_pool) {
  struct host* host = host_create(3, HOST_THREADS);
  const pthreadpool_t pool = host_pool(host, 4);
  for (int i = 0; i < 6; i++) host_schedule(host, pool, use_pool);
  await_count(&finished, 6);
  pthreadpool_destroy(pool);
  host_destroy(host);
}

static void expect_first_thread(void* unused, size_t thread, size_t item) {
  (void)unused;
  if (item == 0) {
    increment(&finished);
    await_count(&finished, 2);
  }
  CHECK(thread == 0);
}

/* As a task does that waits inside a work-stealing host. */
static void run_hosts_tasks(void* host, size_t item) {
  (void)item;
  await_count(&finished, 1);
  host_drain(host);
  increment(&finished);
}

static void* call_and_block(void* pool) {
  pthreadpool_parallelize_1d_with_thread(pool, expect_first_thread, NULL, 2, 0);
  return NULL;
}

/* An item that ran there and called the other pool would count as nested in a stranger's task. */
OWN_CASE(a_thread_that_is_in_another_pools_task_is_not_borrowed) {
  struct host* host = host_create(1, HOST_LATE);
  const pthreadpool_t borrowing = host_pool(host, 2), other = pthreadpool_create(2);
  const pthread_t caller = start_thread(call_and_block, borrowing);
  pthreadpool_parallelize_1d(other, run_hosts_tasks, host, 1, 0);
  pthread_join(caller, NULL);
  pthreadpool_destroy(borrowing);
  pthreadpool_destroy(other);
  host_destroy(host);
}

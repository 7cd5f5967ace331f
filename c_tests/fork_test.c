/* A forked child has none of the pool's threads, and makes its own. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "cases.h"
#include "host.h"

static void use(void* pool) {
  run_calls(pool);
  meet(pool, 0, NULL, NULL);
}

static void destroy(void* pool) { pthreadpool_destroy(pool); }

static void use_and_destroy(void* pool) {
  use(pool);
  destroy(pool);
}

static void resize_and_use(void* pool) {
  CHECK(pthreadpool_set_threads_count(pool, 2) == 2);
  use(pool);
}

static void* fork_children(void* pool) {
  expect_exit(0, use_and_destroy, pool);
  expect_exit(0, resize_and_use, pool);
  expect_exit(0, destroy, pool);
  return NULL;
}

static void check_between_calls(const struct fixture* fixture) {
  /* Before any thread has started, while the helpers spin, and when they sleep. */
  fork_children(fixture->pool);
  use(fixture->pool);
  fork_children(fixture->pool);
  sleep_seconds(0.1);
  fork_children(fixture->pool);
  use(fixture->pool);
}

OWN_CASE(a_child_can_use_resize_or_destroy_a_pool) { on_each_pool(2, check_between_calls); }

static void* read_count_and_fork(void* pool) {
  CHECK(pthreadpool_get_threads_count(pool) >= 2);
  return fork_children(pool);
}

static void* use_on_thread(void* pool) {
  use(pool);
  return NULL;
}

struct busy_pool {
  pthreadpool_t pool;
  pthread_t rival;
};

/* The call ends only after the forks, which therefore must not wait for it. */
static void fork_from_another_thread(void* argument, size_t thread) {
  struct busy_pool* busy = argument;
  if (thread != 0) return;
  busy->rival = start_thread(use_on_thread, busy->pool);
  sleep_seconds(0.02);
  pthread_join(start_thread(read_count_and_fork, busy->pool), NULL);
}

static void check_during_call(const struct fixture* fixture) {
  struct busy_pool busy = {.pool = fixture->pool};
  meet(fixture->pool, 0, fork_from_another_thread, &busy);
  pthread_join(busy.rival, NULL);
}

OWN_CASE(a_fork_waits_neither_for_a_call_nor_for_a_queued_caller) {
  on_each_pool(2, check_during_call);
}

static void execute(void* command) { execlp("sh", "sh", "-c", command, NULL); }

static pthreadpool_t global_pool;

/* Ends before a leak checker's handler, which would count what the parent's threads hold. */
static void destroy_and_end(void) {
  destroy(global_pool);
  _exit(7);
}

static void exit_and_destroy(void* pool) {
  global_pool = pool;
  atexit(destroy_and_end);
  exit(0);
}

static void fork_in_task(void* pool, size_t thread) {
  if (thread > 2) return;
  fork_children(pool);
  expect_exit(7, execute, "exit 7");
  expect_exit(7, exit_and_destroy, pool);
}

static void fork_in_nested_task(void* pool, size_t thread) {
  pthreadpool_parallelize_1d(pool, fork_in_task, pool, thread < 2, 0);
}

static void check_inside_task(const struct fixture* fixture) {
  meet(fixture->pool, 0, fork_in_task, fixture->pool);
  meet(fixture->pool, 0, fork_in_nested_task, fixture->pool);
  use(fixture->pool);
}

OWN_CASE(a_child_forked_in_a_task_may_exec_exit_or_make_parallel_calls) {
  on_each_pool(2, check_inside_task);
}

static void expect_creators_mask(void* unused) {
  sigset_t blocked;
  CHECK(pthread_sigmask(SIG_BLOCK, unused, &blocked) == 0);
  CHECK(sigismember(&blocked, SIGUSR1) && !sigismember(&blocked, SIGTERM));
}

static void fork_and_check_mask(void* depth, size_t thread) {
  expect_exit(0, expect_creators_mask, NULL);
  if (thread == 0 || depth != NULL) return;
  const pthreadpool_t made_on_worker = pthreadpool_create(2);
  meet(made_on_worker, 0, fork_and_check_mask, &depth);
  destroy(made_on_worker);
}

OWN_CASE(a_child_forked_on_a_worker_takes_signals_as_the_pools_creator_does) {
  sigset_t signals;
  CHECK(sigemptyset(&signals) == 0 && sigaddset(&signals, SIGUSR1) == 0);
  CHECK(pthread_sigmask(SIG_SETMASK, &signals, NULL) == 0);
  const pthreadpool_t pool = pthreadpool_create(3);
  meet(pool, 0, fork_and_check_mask, NULL);
  destroy(pool);
}

static void pass_on_unused(void* pool) {
  fork_children(pool);
  use(pool);
}

static void pass_on_used(void* pool) {
  use(pool);
  expect_exit(0, pass_on_unused, pool);
  meet(pool, 0, fork_in_task, pool);
}

static void check_generations(const struct fixture* fixture) {
  use(fixture->pool);
  expect_exit(0, pass_on_used, fixture->pool);
}

OWN_CASE(a_child_can_fork_again) { on_each_pool(2, check_generations); }

static pthreadpool_t pools[4];

static void* use_every_pool(void* unused) {
  for (size_t i = 0; i < COUNT_OF(pools); i++) use(pools[i]);
  return unused;
}

static void use_every_pool_on_two_threads(void* unused) {
  on_two_threads(use_every_pool, unused);
  use_and_destroy(pthreadpool_create(3));
  for (size_t i = 0; i < COUNT_OF(pools); i++) destroy(pools[i]);
}

static size_t forks_done;

static void* keep_calling(void* pool) {
  while (read_count(&forks_done) == 0) {
    run_calls(pool);
    use_and_destroy(pthreadpool_create(2));
  }
  return NULL;
}

OWN_CASE(a_child_can_use_several_pools_that_were_all_busy) {
  struct host* host = host_create(2, HOST_THREADS);
  pthread_t callers[COUNT_OF(pools)];
  for (size_t i = 0; i < COUNT_OF(pools); i++) {
    pools[i] = i == 0 ? host_pool(host, 3) : pthreadpool_create(i + 1);
    callers[i] = start_thread(keep_calling, pools[i]);
  }
  for (int i = 0; i < 10; i++) expect_exit(0, use_every_pool_on_two_threads, NULL);
  increment(&forks_done);
  for (size_t i = 0; i < COUNT_OF(pools); i++) pthread_join(callers[i], NULL);
  use_every_pool_on_two_threads(NULL);
  host_destroy(host);
}

static struct host* late_host;

static void drain_host_and_use(void* pool) {
  const size_t scheduled = host_scheduled(late_host);
  host_drain(late_host);
  use_and_destroy(pool);
  CHECK(scheduled != 0 && host_scheduled(late_host) == scheduled);
}

/* A queued task that served in the child would find the parent's job, and run its other item. */
static void fork_and_drain(void* pool, size_t item) {
  static pid_t parent;
  if (item == 0) {
    parent = getpid();
    expect_exit(0, drain_host_and_use, pool);
  }
  CHECK(getpid() == parent);
}

OWN_CASE(a_child_neither_calls_the_executor_nor_joins_the_parents_job) {
  late_host = host_create(1, HOST_LATE);
  const pthreadpool_t pool = host_pool(late_host, 2);
  pthreadpool_parallelize_1d(pool, fork_and_drain, pool, 2, 0);
  destroy(pool);
  host_destroy(late_host);
}

static void use_global_pool(void) {
  start_time_limit();
  use(global_pool);
}

OWN_CASE(fork_handlers_that_are_older_than_the_pool_may_use_it) {
  CHECK(pthread_atfork(use_global_pool, use_global_pool, use_global_pool) == 0);
  global_pool = pthreadpool_create(3);
  expect_exit(0, use_and_destroy, global_pool);
  destroy(global_pool);
}

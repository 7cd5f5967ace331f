/* A forked child has none of the pool's threads, and makes its own. */
#include <pthread.h>

#include "cases.h"

static void use_and_destroy(void* pool) {
  meet(pool, 0, NULL, NULL);
  pthreadpool_destroy(pool);
}

static void destroy(void* pool) { pthreadpool_destroy(pool); }

static void expect_success(void (*action)(void*), pthreadpool_t pool) {
  char errors[1024];
  CHECK_THAT(in_child(action, pool, errors, sizeof errors) == 0, "the child failed: %s", errors);
}

static void* fork_twice(void* pool) {
  expect_success(use_and_destroy, pool);
  expect_success(destroy, pool);
  return NULL;
}

static void fork_from_another_thread(void* pool, size_t thread) {
  pthread_t other;
  if (thread != 0) return;
  CHECK(pthread_create(&other, NULL, fork_twice, pool) == 0);
  pthread_join(other, NULL);
}

static void check_fork(const struct fixture* fixture) {
  meet(fixture->pool, 0, NULL, NULL);
  fork_twice(fixture->pool);
  meet(fixture->pool, 0, fork_from_another_thread, fixture->pool);
}

OWN_CASE(a_child_can_use_or_destroy_a_pool_even_one_forked_during_a_call) {
  on_each_pool(2, check_fork);
}

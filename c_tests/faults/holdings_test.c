/* What the library holds, and what it asks of the system. */
#include <unistd.h>

#include "host.h"
#include "sandbox.h"
#include "seam.h"
#include "shapes.h"

static size_t held_bytes(void) { return library_holdings().bytes; }

static size_t bytes_for(size_t pool_count, size_t threads) {
  pthreadpool_t pools[10];
  for (size_t i = 0; i < pool_count; i++) {
    pools[i] = pthreadpool_create(threads);
    meet(pools[i], 0, NULL, NULL);
  }
  const struct holdings holdings = library_holdings();
  CHECK(holdings.threads == pool_count * (threads - 1));
  for (size_t i = 0; i < pool_count; i++) pthreadpool_destroy(pools[i]);
  expect_nothing_held();
  return holdings.bytes;
}

OWN_CASE(ten_times_the_pools_or_threads_take_at_most_ten_times_the_memory) {
  const size_t one = bytes_for(1, 8);
  CHECK(one != 0 && bytes_for(10, 8) <= 10 * one && bytes_for(1, 80) <= 10 * one);
}

OWN_CASE(a_pool_of_8_threads_takes_under_64_kb) {
  const size_t bytes = bytes_for(1, 8);
  CHECK_THAT(bytes < 64000, "%zu bytes", bytes);
}

static void check_sites(const struct fixture* fixture) {
  meet(fixture->pool, 0, NULL, NULL);
  const struct holdings before = library_holdings();
  for (uintptr_t context = 0; context < 100000; context++) {
    pthreadpool_parallelize_1d(fixture->pool, do_nothing, (void*)context, 2, 0);
  }
  CHECK(library_holdings().allocations == before.allocations && held_bytes() == before.bytes);
}

OWN_CASE(call_sites_take_no_memory) { on_each_pool(1, check_sites); }

OWN_CASE(a_task_in_a_hosts_queue_keeps_a_small_block_until_it_runs) {
  struct host* host = host_create(7, HOST_LATE);
  const pthreadpool_t pool = host_pool(host, 8);
  run_calls(pool);
  pthreadpool_destroy(pool);
  CHECK(host_scheduled(host) != 0 && held_bytes() <= 64);
  host_destroy(host);
  expect_nothing_held();
}

OWN_CASE(destroy_waits_for_a_call_that_ends_soon) {
  const pthreadpool_t pool = pthreadpool_create(2);
  const pthread_t caller = start_long_call(pool, 0.02);
  pthreadpool_destroy(pool);
  expect_nothing_held();
  pthread_join(caller, NULL);
}

static pthreadpool_t global_pool;

__attribute__((destructor)) static void destroy_global_pool(void) {
  if (global_pool == NULL) return;
  pthreadpool_destroy(global_pool);
  expect_nothing_held();
}

OWN_CASE(a_static_destructor_leaves_nothing_behind) {
  global_pool = pthreadpool_create(4);
  meet(global_pool, 0, NULL, NULL);
}

/* The sanitizers' own system calls would trip the sandbox. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
static void note_helper(struct call* call, const struct visit* visit) {
  if (visit->thread != 0) increment(call->data);
}

/* With the clock at a standstill, the helper spins for as long as the test takes. */
OWN_CASE(a_warm_call_makes_no_allocation_and_no_system_call) {
  CHECK(has_second_processor());
  simulate_clock(0);
  const pthreadpool_t pool = pthreadpool_create(2);
  meet(pool, 0, NULL, NULL);
  const size_t allocations = library_holdings().allocations;
  enter_sandbox(NULL, 0);
  size_t helped = 0;
  for (size_t round = 0; round < 20 || helped == 0; round++) {
    FOR_EACH_SHAPE (shape) {
      /* The first call is new to the pool, so it is shared; the others run inline. */
      struct call call = row_call(shape, pool, 2 + round % 2000, note_helper, &helped);
      for (int repeat = 0; repeat < 3; repeat++) shape->run(&call);
    }
  }
  CHECK(library_holdings().allocations == allocations);
  _exit(0);
}
#endif

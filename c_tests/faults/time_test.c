/* Promises about time, on a clock that the test controls. */

#include "cases.h"
#include "host.h"
#include "seam.h"

static const int64_t MILLISECOND = 1000000, LOOK = 50;

/* Its last calls are shared or inline. Returns the time at which they ended. */
static int64_t use(pthreadpool_t pool, bool ends_inline) {
  meet(pool, 0, NULL, NULL);
  for (int i = 0; ends_inline && i < LEARNING_CALLS; i++) {
    pthreadpool_parallelize_1d(pool, do_nothing, NULL, 2, 0);
  }
  return simulated_time();
}

OWN_CASE(a_worker_sleeps_without_a_timer_within_100_ms) {
  simulate_clock(LOOK);
  const pthreadpool_t pool = pthreadpool_create(2);
  for (int round = 0; round < 4; round++) {
    const int64_t end = use(pool, round % 2);
    while (count_sleepers() == 0) sleep_seconds(1e-3);
    CHECK(simulated_time() - end < 100 * MILLISECOND);
  }
  pthreadpool_destroy(pool);
}

OWN_CASE(a_borrowed_thread_goes_back_within_a_millisecond) {
  simulate_clock(LOOK);
  struct host* host = host_create(1, HOST_THREADS);
  const pthreadpool_t pool = host_pool(host, 2);
  for (int round = 0; round < 4; round++) {
    const int64_t end = use(pool, round % 2);
    host_await_idle(host);
    CHECK(simulated_time() - end < MILLISECOND);
  }
  pthreadpool_destroy(pool);
  host_destroy(host);
}

/* With the clock still, a thread that waits for another call never goes back. */
static void expect_back_with_no_time_passing(void (*use_pool)(pthreadpool_t)) {
  simulate_clock(0);
  struct host* host = host_create(1, HOST_THREADS);
  const pthreadpool_t pool = host_pool(host, 2);
  use_pool(pool);
  host_await_idle(host);
  pthreadpool_destroy(pool);
  host_destroy(host);
}

static void meet_and_release(pthreadpool_t pool) {
  meet(pool, 0, NULL, NULL);
  pthreadpool_release_executor_threads(pool);
}

OWN_CASE(a_released_thread_goes_back_with_no_time_passing) {
  expect_back_with_no_time_passing(meet_and_release);
}

static void take_long(void* unused, size_t thread) {
  (void)unused;
  if (thread != 0) jump_clock(10 * MILLISECOND);
}

static void meet_for_long(pthreadpool_t pool) { meet(pool, 0, take_long, NULL); }

/* Or a stream of calls would starve the host's own tasks. */
OWN_CASE(a_borrowed_thread_that_has_stayed_long_waits_for_no_further_call) {
  expect_back_with_no_time_passing(meet_for_long);
}

struct blockade {
  double delay;
  size_t others_started;
};

static void set_clock_back_and_block(void* argument, size_t item) {
  struct blockade* blockade = argument;
  if (item != 0) {
    increment(&blockade->others_started);
  } else if (blockade->delay != 0) {
    sleep_seconds(blockade->delay);
    jump_clock(-3600 * 1000 * MILLISECOND);
    await_count(&blockade->others_started, 1);
  }
}

/* The delays put the jump before, between and after the watcher's looks. */
OWN_CASE(a_clock_that_is_set_back_delays_no_help) {
  for (double delay = 5e-4; delay < 8e-3; delay += 5e-4) {
    const pthreadpool_t pool = pthreadpool_create(2);
    struct blockade blockade = {0, 0};
    for (int i = 0; i <= LEARNING_CALLS; i++) {
      blockade = (struct blockade){i == LEARNING_CALLS ? delay : 0, 0};
      pthreadpool_parallelize_1d(pool, set_clock_back_and_block, &blockade, 2, 0);
    }
    CHECK(blockade.others_started == 1);
    pthreadpool_destroy(pool);
  }
}

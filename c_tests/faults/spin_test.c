/* The spin limit, on a clock that the test controls. sim/tests has exact lengths. */
#include <stdlib.h>

#include "cases.h"
#include "host.h"
#include "options.h"
#include "seam.h"

static const uint64_t MICROSECOND = 1000, LOOK = 50;

static pthreadpool_t with_limit(int32_t limit) {
  return POOL_WITH(.threads_count = 2, .spin_limit_us = limit,
                   .flags = PTHREADPOOL_OPTION_COUNTERS);
}

static uint64_t spun(pthreadpool_t pool) {
  struct pthreadpool_counters counters;
  CHECK(pthreadpool_get_counters(pool, &counters, sizeof counters));
  return counters.spinning_ns / MICROSECOND;
}

static void await_sleep(void) {
  while (count_sleepers() == 0) sleep_seconds(1e-3);
}

static void outlast_caller(void* unused, size_t thread) {
  (void)unused;
  if (thread == 0) sleep_seconds(1e-3);
}

/* How many microseconds the helper spins after a call. */
static uint64_t spin_of(pthreadpool_t pool) {
  const uint64_t before = spun(pool);
  meet(pool, 0, outlast_caller, NULL);
  await_sleep();
  return spun(pool) - before;
}

/* A helper that came as the watcher, or met a rival, does not spin at all. */
static void expect_spin(pthreadpool_t pool, uint64_t least, uint64_t most) {
  uint64_t spin = spin_of(pool);
  for (int tries = 0; tries < 100 && spin < least; tries++) spin = spin_of(pool);
  CHECK_THAT(spin >= least && spin < most, "%zu us, not %zu", (size_t)spin, (size_t)least);
}

OWN_CASE(an_option_wins_over_the_variable_and_a_live_pool_takes_a_new_limit) {
  setenv("PTHREADPOOL_SPIN_US", " 2000 ", 1);
  simulate_clock(LOOK);
  const struct {
    int32_t limit;
    uint64_t least, most;
  } cases[] = {{0, 1990, 2100},
               {700, 690, 800},
               {PTHREADPOOL_SPIN_AUTO, 30, 100},
               {PTHREADPOOL_SPIN_NEVER, 0, 25}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const pthreadpool_t pool = with_limit(cases[i].limit);
    expect_spin(pool, cases[i].least, cases[i].most);
    CHECK(pthreadpool_set_spin_limit(pool, 300) && !pthreadpool_set_spin_limit(pool, -3));
    expect_spin(pool, 290, 400);
    CHECK(pthreadpool_set_spin_limit(pool, 0));
    expect_spin(pool, 0, 25);
    pthreadpool_destroy(pool);
  }
  CHECK(!pthreadpool_set_spin_limit(NULL, 0));
}

/* With the clock still, a thread that spins at all never goes back. */
OWN_CASE(a_borrowed_thread_keeps_to_a_limit_of_zero_on_a_new_executor_too) {
  simulate_clock(0);
  struct host *first = host_create(1, HOST_THREADS), *second = host_create(1, HOST_THREADS);
  struct pthreadpool_executor executor = host_executor();
  const pthreadpool_t pool = host_pool(first, 2);
  CHECK(pthreadpool_set_spin_limit(pool, 0) &&
        pthreadpool_update_executor(pool, &executor, second));
  meet(pool, 0, NULL, NULL);
  host_await_idle(second);
  pthreadpool_destroy(pool);
  host_destroy(first);
  host_destroy(second);
}

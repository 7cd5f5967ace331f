/* Whatever fails, a loop is correct or `create` returns NULL, and nothing is left behind. */
#include <errno.h>

#include "cases.h"
#include "host.h"
#include "options.h"
#include "seam.h"

/* Runs `life` with the fault at its first opportunity, then at its second, and so on to the last:
 * once with only that one failing, and once with all from there on. */
static void fail_each_in_turn(enum fault fault, void (*life)(void*), void* argument) {
  const size_t counts[] = {1, SIZE_MAX};
  for (size_t c = 0; c < COUNT_OF(counts); c++) {
    size_t index = 0, strikes;
    do {
      strikes = count_strikes(fault);
      schedule_fault(fault, index++, counts[c]);
      life(argument);
    } while (count_strikes(fault) != strikes);
    CHECK_THAT(index > 1, "the fault never struck");
  }
  schedule_fault(fault, 0, 0);
}

/* Afterwards, with the faults over, every thread must come. */
static void use_and_recover(pthreadpool_t pool) {
  run_calls(pool);
  run_naps(pool);
  schedule_fault(NO_MEMORY, 0, 0);
  schedule_fault(NO_THREAD, 0, 0);
  meet(pool, 0, NULL, NULL);
}

static void live_on_own_threads(void* threads) {
  errno = 0;
  const pthreadpool_t pool = pthreadpool_create(*(size_t*)threads);
  CHECK(pool != NULL || errno == ENOMEM);
  if (pool != NULL) use_and_recover(pool);
  pthreadpool_destroy(pool);
  expect_nothing_held();
}

OWN_CASE(any_allocation_may_fail) {
  fail_each_in_turn(NO_MEMORY, live_on_own_threads, &(size_t){0});
  fail_each_in_turn(NO_MEMORY, live_on_own_threads, &(size_t){4});
}

static void live_pinned(void* unused) {
  (void)unused;
  errno = 0;
  const pthreadpool_t pool = POOL_WITH(.threads_count = 3, .pin = "cores");
  CHECK(pool != NULL || errno == ENOMEM);
  if (pool != NULL) use_and_recover(pool);
  pthreadpool_destroy(pool);
  expect_nothing_held();
}

OWN_CASE(any_allocation_may_fail_while_the_machine_is_read_and_workers_are_placed) {
  pretend_unequal_processors(2);
  fail_each_in_turn(NO_MEMORY, live_pinned, NULL);
}

static void live_with_options(void* unused) {
  errno = 0;
  const pthreadpool_t pool =
      POOL_WITH(.threads_count = 3, .on_worker_start = do_nothing, .hook_context = unused,
                .flags = PTHREADPOOL_OPTION_COUNTERS | PTHREADPOOL_OPTION_CALLER_WAITS);
  CHECK(pool != NULL || errno == ENOMEM || errno == EAGAIN);
  if (pool != NULL) use_and_recover(pool);
  pthreadpool_destroy(pool);
  expect_nothing_held();
}

OWN_CASE(any_allocation_or_thread_may_fail_with_counters_hooks_and_a_caller_that_waits) {
  fail_each_in_turn(NO_MEMORY, live_with_options, NULL);
  fail_each_in_turn(NO_THREAD, live_with_options, NULL);
}

/* Real threads in a tree of three levels, for the sanitizers to watch. */
OWN_CASE(loops_are_right_on_many_unequal_processors) {
  pretend_unequal_processors(80);
  live_on_own_threads(&(size_t){80});
}

OWN_CASE(any_thread_may_be_refused) {
  fail_each_in_turn(NO_THREAD, live_on_own_threads, &(size_t){6});
}

static void live_on_executors(void* unused) {
  (void)unused;
  struct host *first = host_create(2, HOST_THREADS), *second = host_create(2, HOST_THREADS);
  struct pthreadpool_executor executor = host_executor();
  errno = 0;
  const pthreadpool_t pool = pthreadpool_create_v2(&executor, first, 3);
  CHECK(pool != NULL || errno == ENOMEM);
  if (pool != NULL) {
    const bool has_moved = pthreadpool_update_executor(pool, &executor, second);
    use_and_recover(pool);
    CHECK(host_scheduled(has_moved ? first : second) == 0);
  }
  pthreadpool_destroy(pool);
  host_destroy(first);
  host_destroy(second);
  expect_nothing_held();
}

OWN_CASE(any_allocation_may_fail_on_an_executor) {
  fail_each_in_turn(NO_MEMORY, live_on_executors, NULL);
}

static void live_on_loop(void* host) {
  errno = 0;
  const pthreadpool_t pool = pthreadpool_create_hosted(host_loop, host, 3);
  CHECK(pool != NULL || errno == ENOMEM);
  if (pool != NULL) use_and_recover(pool);
  pthreadpool_destroy(pool);
  expect_nothing_held();
}

OWN_CASE(any_allocation_may_fail_on_a_hosts_loop) {
  struct host* host = host_create(2, HOST_THREADS);
  fail_each_in_turn(NO_MEMORY, live_on_loop, host);
  host_destroy(host);
}

/* ThreadSanitizer lets no child of a threaded process start a thread. */
#ifndef __SANITIZE_THREAD__
struct shortage {
  pthreadpool_t pool;
  size_t index;
};

static void use_short_of_memory(void* argument) {
  const struct shortage* shortage = argument;
  schedule_fault(NO_MEMORY, shortage->index, SIZE_MAX);
  use_and_recover(shortage->pool);
  CHECK(shortage->index != 0 || count_strikes(NO_MEMORY) != 0);
}

OWN_CASE(any_allocation_may_fail_in_a_forked_child) {
  const pthreadpool_t pool = pthreadpool_create(3);
  meet(pool, 0, NULL, NULL);
  /* A child makes anew no more than the parent has made. */
  for (size_t index = 0; index < library_holdings().allocations; index++) {
    expect_exit(0, use_short_of_memory, &(struct shortage){pool, index});
  }
  pthreadpool_destroy(pool);
}
#endif

static void dawdle(void* unused, size_t thread) {
  (void)unused;
  sleep_seconds(1e-3 * (double)(thread % 3));
}

/* Has the caller wait for helpers, for guests and for its turn, and helpers wait for work. */
static void* wait_in_every_way(void* pool) {
  for (int round = 0; round < 4; round++) {
    run_calls(pool);
    meet(pool, round % 2 ? PTHREADPOOL_FLAG_DONT_SPIN_WORKERS : 0, dawdle, NULL);
  }
  return NULL;
}

static void check_waits(const struct fixture* fixture) {
  on_two_threads(wait_in_every_way, fixture->pool);
}

static void check_fault(enum fault fault) {
  const unsigned odds[] = {2, 10, 1000};
  for (size_t i = 0; i < COUNT_OF(odds); i++) {
    set_odds(fault, odds[i]);
    on_each_pool(2, check_waits);
    expect_nothing_held();
  }
  CHECK(count_strikes(fault) != 0);
}

OWN_CASE(waits_may_end_for_no_reason) { check_fault(SPURIOUS_WAKE_UP); }

OWN_CASE(waits_and_sleeps_may_be_interrupted) { check_fault(INTERRUPTION); }

OWN_CASE(the_clock_may_jump) { check_fault(CLOCK_JUMP); }

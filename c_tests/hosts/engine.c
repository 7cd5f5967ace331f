/* An engine that knows nothing of hosts: it has OpenMP regions, and a pool from pthreadpool_create.
 * It is a module, which loader.c opens privately, as Python would. */
#include <omp.h>
#include <string.h>

#include "cases.h"
#include "process.h"

enum { TEAM = 4 };

static void expect_whole_team(void* unused, size_t thread) {
  (void)unused, (void)thread;
  CHECK(omp_get_level() == 1 && omp_get_num_threads() == TEAM);
}

static void count_skips(void* skips, size_t start, size_t size) {
  (void)size;
  if (start == 0 && omp_get_level() == 0) increment(skips);
}

/* The same call site is cheap, and then its first item waits for the last. */
static void block_first(void* started, size_t item) {
  size_t* counts = started;
  increment(&counts[0]);
  if (item == 0) await_count(&counts[0], counts[1]);
}

static void check_on_team(void) {
  const pthreadpool_t pool = pthreadpool_create(TEAM), wide = pthreadpool_create(3 * TEAM);
  CHECK(pthreadpool_get_threads_count(wide) == 3 * TEAM);
  meet(pool, 0, expect_whole_team, NULL);
  size_t skips = 0, counts[2];
  for (int i = 0; i <= LEARNING_CALLS; i++) {
    pthreadpool_parallelize_1d(wide, expect_whole_team, NULL, 2, 0);
    counts[0] = 0, counts[1] = i == LEARNING_CALLS ? 21 : 0;
    pthreadpool_parallelize_1d(pool, block_first, counts, 21, 0);
  }
  /* A pool that never skips the team meets the time limit. */
  while (skips == 0) pthreadpool_parallelize_1d_tile_1d_dynamic(pool, count_skips, &skips, 2, 1, 0);
#pragma omp parallel
  run_calls(pool);
  CHECK(count_workers().workers == 0);
  pthreadpool_destroy(wide);
  pthreadpool_destroy(pool);
}

static void expect_no_team(void* unused, size_t thread) {
  (void)unused, (void)thread;
  CHECK(omp_get_level() == 0);
}

/* With a pool from the parent, or NULL for a new one. */
static void check_on_own_threads(void* inherited) {
  const pthreadpool_t pool = inherited != NULL ? inherited : pthreadpool_create(TEAM);
  meet(pool, 0, expect_no_team, NULL);
  pthreadpool_destroy(pool);
}

static void check_fork(void) {
  const pthreadpool_t pool = pthreadpool_create(TEAM);
  meet(pool, 0, expect_whole_team, NULL);
  expect_exit(0, check_on_own_threads, pool);
  expect_exit(0, check_on_own_threads, NULL);
  meet(pool, 0, expect_whole_team, NULL);
  pthreadpool_destroy(pool);
}

/* `threads` is "team" or "own". */
void check_engine(const char* threads) {
  omp_set_num_threads(TEAM);
  if (strcmp(threads, "team") == 0) {
    check_on_team();
    check_fork();
  } else {
    check_on_own_threads(NULL);
    check_on_own_threads(NULL);
  }
}

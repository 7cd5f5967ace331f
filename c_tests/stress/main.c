/* stress SEED CALLS: rival threads make about this many random calls on shared and private pools.
 *
 * The seed fixes the calls and the odds of each fault; the system decides how they interleave. */
#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

#include "calls.h"
#include "host.h"
#include "options.h"
#include "process.h"
#include "seam.h"

enum {
  MOST_CALLERS = 4,
  BURSTS_PER_ROUND = 2400,
  REPORTS = 10,
  BORROWING = 1,
  HOSTED = 2,
  COUNTING = 3
};

static const size_t SHARED_THREADS[SHARED_POOLS] = {2, 4, 4, 3, MOST_THREADS};

static struct host *host, *loop_host;
static pthread_mutex_t host_lock = PTHREAD_MUTEX_INITIALIZER;

static void swap_host(enum host_manner manner) {
  struct pthreadpool_executor executor = host_executor();
  struct host* next = host_create(SHARED_THREADS[BORROWING] - 1, manner);
  pthread_mutex_lock(&host_lock);
  const bool has_moved = pthreadpool_update_executor(shared_pools[BORROWING].pool, &executor, next);
  host_destroy(has_moved ? host : next);
  if (has_moved) host = next;
  pthread_mutex_unlock(&host_lock);
  note(SWAP, has_moved);
}

/* Without memory, the caller goes on with a NULL pool. */
static void replace_pool(struct checked_pool* own, uint64_t* sequence) {
  pthreadpool_destroy(own->pool);
  own->pool =
      POOL_WITH(.threads_count = pick(sequence, 7), .flags = pick(sequence, 2) * pick(sequence, 4));
  CHECK(own->pool != NULL || errno == ENOMEM || errno == EAGAIN);
  note(NEW_POOL, 1);
}

struct caller {
  pthread_t thread;
  uint64_t sequence;
  size_t bursts;
};

static void* be_caller(void* argument) {
  struct caller* caller = argument;
  uint64_t* sequence = &caller->sequence;
  struct checked_pool own = {NULL};
  for (size_t burst = 0; burst < caller->bursts; burst++) {
    const size_t index = pick(sequence, SHARED_POOLS + 1), lot = pick(sequence, 10000);
    struct checked_pool* pool = index < SHARED_POOLS ? &shared_pools[index] : &own;
    if (lot < 1) {
      run_child(sequence);
    } else if (lot < 10) {
      swap_host((enum host_manner)(lot % 5 % 3));
    } else if (lot < 60) {
      replace_pool(&own, sequence);
    } else if (lot < 200) {
      pthreadpool_release_executor_threads(pool->pool);
    } else if (lot < 250) {
      static const int32_t limits[] = {PTHREADPOOL_SPIN_AUTO, PTHREADPOOL_SPIN_AUTO, 0, 2000};
      pthreadpool_set_spin_limit(pool->pool, limits[lot % COUNT_OF(limits)]);
    } else if (lot < 550) {
      /* With a count of 1, rivals' calls overlap, and share id 0. */
      const size_t threads = (pool == &own ? 1 : 2) + pick(sequence, 2) * pick(sequence, 8);
      pthreadpool_set_threads_count(pool->pool, lot % 4 == 0 ? 0 : threads);
      note(RESIZE, 1);
    }
    run_burst(pool, sequence);
  }
  pthreadpool_destroy(own.pool);
  return NULL;
}

static void run_round(uint64_t* sequence) {
  static const unsigned least_odds[FAULTS] = {
      [NO_MEMORY] = 8,    [NO_THREAD] = 2,   [SPURIOUS_WAKE_UP] = 2,
      [INTERRUPTION] = 2, [CLOCK_JUMP] = 10, [PREEMPTION] = 20};
  for (enum fault fault = 0; fault < FAULTS; fault++) {
    set_odds(fault, pick(sequence, 2) == 0 ? 0 : least_odds[fault] << pick(sequence, 5));
  }
  struct caller callers[MOST_CALLERS];
  const size_t count = 1 + pick(sequence, MOST_CALLERS);
  for (size_t i = 0; i < count; i++) {
    callers[i].sequence = scramble((*sequence)++);
    callers[i].bursts = BURSTS_PER_ROUND / count;
    callers[i].thread = start_thread(be_caller, &callers[i]);
  }
  for (size_t i = 0; i < count; i++) pthread_join(callers[i].thread, NULL);
  for (enum fault fault = 0; fault < FAULTS; fault++) set_odds(fault, 0);
  /* Lets go of the tasks that are still queued. */
  swap_host(HOST_THREADS);
}

static void lose_processor(int signal) {
  (void)signal;
  static _Thread_local unsigned count;
  const int before = errno;
  if (++count % 4 == 0) {
    sleep_seconds(1e-4);
  } else {
    sched_yield();
  }
  errno = before;
}

/* SIGPROF stops whichever thread is running, at any instruction, workers too. */
static void preempt_every(suseconds_t microseconds) {
  const struct sigaction handler = {.sa_handler = lose_processor, .sa_flags = SA_RESTART};
  const struct itimerval timer = {{0, microseconds}, {0, microseconds}};
  CHECK(sigaction(SIGPROF, &handler, NULL) == 0 && setitimer(ITIMER_PROF, &timer, NULL) == 0);
}

static void create_shared_pools(void) {
  host = host_create(SHARED_THREADS[BORROWING] - 1, HOST_THREADS);
  loop_host = host_create(SHARED_THREADS[HOSTED] - 1, HOST_THREADS);
  for (size_t i = 0; i < SHARED_POOLS; i++) {
    const size_t threads = SHARED_THREADS[i];
    shared_pools[i].pool =
        i == BORROWING  ? host_pool(host, threads)
        : i == HOSTED   ? pthreadpool_create_hosted(host_loop, loop_host, threads)
        : i == COUNTING ? POOL_WITH(.threads_count = threads, .flags = PTHREADPOOL_OPTION_COUNTERS)
                        : pthreadpool_create(threads);
    shared_pools[i].promises_progress = i != BORROWING && i != HOSTED;
    shared_pools[i].first_inner = i + 1;
    /* Starts every thread, so that what the pools hold stays the same from here on. */
    meet(shared_pools[i].pool, 0, NULL, NULL);
  }
}

static void report(void) {
  const struct holdings holdings = library_holdings();
  printf("%11zu calls: the library holds %zu bytes and %zu threads; %zu kB are resident\n",
         count_events(CALL), holdings.bytes, holdings.threads, measure_memory().resident / 1024);
}

static void summarize(void) {
  static const char* const events[EVENTS] = {
      "calls", "calls from tasks", "blocked items",  "stalls",
      "forks", "count changes",    "executor swaps", "new pools"};
  static const char* const faults[FAULTS] = {"failed allocations", "refused threads",
                                             "spurious wake-ups",  "interruptions",
                                             "clock jumps",        "pre-emptions at the seam"};
  for (enum event e = 0; e < EVENTS; e++) printf("%11zu %s\n", count_events(e), events[e]);
  for (enum fault f = 0; f < FAULTS; f++) printf("%11zu %s\n", count_strikes(f), faults[f]);
}

static uint64_t parse_number(const char* text) {
  uint64_t number;
  char rest;
  CHECK_THAT(sscanf(text, "%" SCNu64 " %c", &number, &rest) == 1, "'%s' is no number", text);
  return number;
}

int main(int argc, char** argv) {
  CHECK_THAT(argc == 3, "usage: %s SEED CALLS", argv[0]);
  const uint64_t seed = parse_number(argv[1]), calls = parse_number(argv[2]);
  uint64_t sequence = scramble(seed);
  printf("seed %" PRIu64 "\n", seed);
  seed_faults(seed);
  if (seed % 2 == 0) pretend_unequal_processors(2);
  start_time_limit();
  create_shared_pools();
  const struct holdings first = library_holdings();
  preempt_every(500);
  for (size_t reports = 0; count_events(CALL) < calls;) {
    start_time_limit();
    run_round(&sequence);
    const struct holdings now = library_holdings();
    CHECK_THAT(now.bytes == first.bytes && now.threads == first.threads,
               "%zu bytes and %zu threads became %zu and %zu", first.bytes, first.threads,
               now.bytes, now.threads);
    if (count_events(CALL) > reports * calls / REPORTS) reports++, report();
  }
  preempt_every(0);
  for (size_t i = 0; i < SHARED_POOLS; i++) pthreadpool_destroy(shared_pools[i].pool);
  host_destroy(host);
  host_destroy(loop_host);
  report();
  summarize();
  expect_nothing_held();
}

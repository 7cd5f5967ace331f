#include "measure.h"

#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "support.h"

enum { FIXED_ARGUMENTS = 6, ROUND_TRIPS = 4000 };

struct setting read_setting(int argc, char** argv) {
  struct setting setting = {0};
  CHECK_THAT(argc >= FIXED_ARGUMENTS && argc <= FIXED_ARGUMENTS + (int)COUNT_OF(setting.sizes),
             "usage: %s ours|upstream THREADS BUSY_THREADS SECONDS WORKLOAD [SIZE...]", argv[0]);
  expect_pool(argv[1]);
  const size_t threads = strtoul(argv[2], NULL, 10);
  if (threads != 0) {
    setting.pool = pthreadpool_create(threads);
    CHECK(pthreadpool_get_threads_count(setting.pool) == threads);
  }
  setting.busy_threads = strtoul(argv[3], NULL, 10);
  setting.seconds = strtod(argv[4], NULL);
  setting.workload = argv[5];
  for (int i = FIXED_ARGUMENTS; i < argc; i++) {
    setting.sizes[i - FIXED_ARGUMENTS] = strtoul(argv[i], NULL, 10);
  }
  return setting;
}

void replace_pool(struct setting* setting, pthreadpool_t pool) {
  pthreadpool_destroy(setting->pool);
  setting->pool = pool;
}

/* A host's threads spin for a while after their last work, and would hold up the players. */
static void await_quiet(void) {
  /* Longer than a tick of the kernel, at which it counts the other threads' time. */
  const double nap = 5e-3, deadline = now_seconds() + 1;
  clock_t before;
  do {
    before = clock();
    sleep_seconds(nap);
  } while ((double)(clock() - before) / CLOCKS_PER_SEC > nap / 5 && now_seconds() < deadline);
}

static _Alignas(128) atomic_uint ball;
static _Alignas(128) atomic_bool stop_busy_threads;

struct player {
  unsigned side;
  double seconds;
};

static void* play(void* argument) {
  struct player* player = argument;
  double start = 0;
  for (unsigned turn = player->side; turn <= 2 * ROUND_TRIPS + 1; turn += 2) {
    while (atomic_load_explicit(&ball, memory_order_acquire) != turn) {
    }
    atomic_store_explicit(&ball, turn + 1, memory_order_release);
    if (turn == ROUND_TRIPS) start = now_seconds();
  }
  player->seconds = now_seconds() - start;
  return NULL;
}

/* Between the first two allowed processors, over the second half of the trips; 0 if there is one.
 */
static double round_trip_ns(void) {
  cpu_set_t allowed;
  CHECK(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
  if (CPU_COUNT(&allowed) < 2) return 0;
  await_quiet();
  atomic_store(&ball, 0);
  struct player players[2] = {{0, 0}, {1, 0}};
  pthread_t threads[2];
  for (int processor = 0, side = 0; side < 2; processor++) {
    if (!CPU_ISSET(processor, &allowed)) continue;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(processor, &one);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof one, &one);
    CHECK(pthread_create(&threads[side], &attributes, play, &players[side]) == 0);
    pthread_attr_destroy(&attributes);
    side++;
  }
  pthread_join(threads[0], NULL);
  pthread_join(threads[1], NULL);
  return players[0].seconds * 1e9 / (ROUND_TRIPS / 2);
}

static void* stay_busy(void* unused) {
  while (!atomic_load_explicit(&stop_busy_threads, memory_order_relaxed)) {
  }
  return unused;
}

/* The batches grow, so that reading the clock is no part of a short step's time. */
static double mean_seconds(void (*step)(void*), void* context, double seconds) {
  const double start = now_seconds();
  size_t steps = 0;
  double elapsed;
  do {
    for (size_t batch = steps / 16 + 1; batch != 0; batch--, steps++) step(context);
    elapsed = now_seconds() - start;
  } while (elapsed < seconds);
  return elapsed / (double)steps;
}

static uint64_t hash(const unsigned char* bytes, size_t count) {
  uint64_t value = 0xcbf29ce484222325;
  for (size_t i = 0; i < count; i++) value = (value ^ bytes[i]) * 0x100000001b3;
  return value;
}

void measure(const struct setting* setting, void (*step)(void*), void* context, const void* output,
             size_t output_bytes) {
  const double trip_before = round_trip_ns();
  pthread_t* busy = allocate(setting->busy_threads * sizeof(pthread_t));
  for (size_t i = 0; i < setting->busy_threads; i++) {
    CHECK(pthread_create(&busy[i], NULL, stay_busy, NULL) == 0);
  }
  mean_seconds(step, context, setting->seconds / 4);
  const double mean = mean_seconds(step, context, setting->seconds);
  atomic_store(&stop_busy_threads, true);
  for (size_t i = 0; i < setting->busy_threads; i++) pthread_join(busy[i], NULL);
  free(busy);
  pthreadpool_destroy(setting->pool);
  printf("%.2f %.0f %.0f %016" PRIx64 "\n", mean * 1e9, trip_before, round_trip_ns(),
         hash(output, output_bytes));
}

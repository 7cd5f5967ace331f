#include "measure.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <pthreadpool_ext.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "round_trip.h"

enum { FIXED_ARGUMENTS = 6, SHORT_RUN = 10, MOST_TIMES = 1 << 18 };
static const double FRAME_PERIOD = 10e-3;

static enum situation situation_called(const char* name) {
  static const char* const names[] = {
      [FREE] = "free",   [BUSY] = "busy",   [FRAMES] = "frames",
      [TWICE] = "twice", [QUOTA] = "quota", [ONE_PROCESSOR] = "one_processor"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    if (strcmp(names[i], name) == 0) return i;
  }
  fail(__FILE__, __LINE__, "no situation is called %s", name);
}

static void enter(enum situation situation) {
  if (situation == QUOTA) {
    FILE* members = fopen(getenv("CGROUP_PROCS"), "w");
    CHECK(members != NULL && fprintf(members, "%d", getpid()) > 0 && fclose(members) == 0);
  } else if (situation == ONE_PROCESSOR) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    CHECK(sched_setaffinity(0, sizeof one, &one) == 0);
  }
}

/* Other pools lack it, and their callers work. */
#pragma weak pthreadpool_create_with_options

static pthreadpool_t create_pool(size_t threads) {
  const struct pthreadpool_options waiting = {
      .size = sizeof waiting, .threads_count = threads, .flags = PTHREADPOOL_OPTION_CALLER_WAITS};
  const bool waits = getenv("CALLER_WAITS") != NULL && pthreadpool_create_with_options != NULL;
  return waits ? pthreadpool_create_with_options(&waiting) : pthreadpool_create(threads);
}

struct setting read_setting(int argc, char** argv) {
  struct setting setting = {0};
  CHECK_THAT(argc >= FIXED_ARGUMENTS && argc <= FIXED_ARGUMENTS + (int)COUNT_OF(setting.sizes),
             "usage: %s POOL THREADS SITUATION SECONDS WORKLOAD [SIZE...]", argv[0]);
  expect_pool(argv[1]);
  const size_t threads = strtoul(argv[2], NULL, 10);
  setting.situation = situation_called(argv[3]);
  setting.seconds = strtod(argv[4], NULL);
  setting.workload = argv[5];
  for (int i = FIXED_ARGUMENTS; i < argc; i++) {
    setting.sizes[i - FIXED_ARGUMENTS] = strtoul(argv[i], NULL, 10);
  }
  /* Before the pool: some never stop spinning. */
  setting.round_trip = round_trip_ns();
  enter(setting.situation);
  const double start = now_seconds();
  if (threads != 0) setting.pool = create_pool(threads);
  setting.creation_seconds = now_seconds() - start;
  CHECK(threads == 0 || pthreadpool_get_threads_count(setting.pool) == threads);
  return setting;
}

pthreadpool_t pool_like(pthreadpool_t pool) {
  return pool ? pthreadpool_create(pthreadpool_get_threads_count(pool)) : NULL;
}

void replace_pool(struct setting* setting, pthreadpool_t pool) {
  pthreadpool_destroy(setting->pool);
  setting->pool = pool;
}

static _Alignas(128) atomic_bool stop_busy_thread;

static void* stay_busy(void* unused) {
  while (!atomic_load_explicit(&stop_busy_thread, memory_order_relaxed)) {
  }
  return unused;
}

/* One thread's repeated steps. */
struct series {
  const struct setting* setting;
  void (*step)(void*);
  void* context;
  double seconds;
  size_t least_steps;

  size_t steps;
  double total;
  /* Of the first steps, if each is timed. */
  double* times;
};

/* The batches grow, so that reading the clock is no part of a short step's time. */
static void run_batches(struct series* series) {
  const double start = now_seconds();
  void (*const step)(void*) = series->step;
  void* const context = series->context;
  do {
    const size_t batch = series->steps / 16 + 1;
    for (size_t i = 0; i < batch; i++) step(context);
    series->steps += batch;
    series->total = now_seconds() - start;
  } while (series->total < series->seconds);
}

static void run_singly(struct series* series) {
  const struct setting* setting = series->setting;
  const double deadline = now_seconds() + series->seconds;
  for (double end = now_seconds(); end < deadline || series->steps < series->least_steps;) {
    double start = end;
    if (setting->situation == FRAMES) sleep_seconds(FRAME_PERIOD - fmod(end, FRAME_PERIOD));
    if (setting->between) setting->between(series->context);
    if (setting->situation == FRAMES || setting->between) start = now_seconds();
    series->step(series->context);
    end = now_seconds();
    if (series->steps < MOST_TIMES) series->times[series->steps] = end - start;
    series->steps++;
    series->total += end - start;
  }
}

static void* run_series(void* argument) {
  /* A copy, away from the other thread's. */
  struct series series = *(struct series*)argument;
  series.times ? run_singly(&series) : run_batches(&series);
  *(struct series*)argument = series;
  return NULL;
}

/* With the twin's steps in the count and the total. */
static struct series run_with_twin(struct series own) {
  if (own.setting->situation != TWICE) return run_series(&own), own;
  struct series twin = own;
  twin.context = own.setting->twin;
  twin.times = own.times ? own.times + MOST_TIMES : NULL;
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, run_series, &twin) == 0);
  run_series(&own);
  pthread_join(thread, NULL);
  if (own.times) {
    CHECK(own.steps <= MOST_TIMES && twin.steps <= MOST_TIMES);
    memmove(own.times + own.steps, twin.times, twin.steps * sizeof(double));
  }
  own.steps += twin.steps;
  own.total += twin.total;
  return own;
}

static double read_clock(clockid_t clock) {
  struct timespec time;
  CHECK(clock_gettime(clock, &time) == 0);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Without that of the busy thread, if there is one. */
static double processor_seconds(const pthread_t* busy) {
  clockid_t clock;
  CHECK(busy == NULL || pthread_getcpuclockid(*busy, &clock) == 0);
  const double others = busy ? read_clock(clock) : 0;
  return read_clock(CLOCK_PROCESS_CPUTIME_ID) - others;
}

static void report(const char* name, double seconds) { printf("%s=%.2f ", name, seconds * 1e9); }

static int by_size(const void* left, const void* right) {
  const double a = *(const double*)left, b = *(const double*)right;
  return (a > b) - (a < b);
}

static void report_quantiles(const struct series* series) {
  const size_t count = series->steps < MOST_TIMES ? series->steps : MOST_TIMES;
  qsort(series->times, count, sizeof(double), by_size);
  report("median", series->times[count / 2]);
  report("p95", series->times[count * 95 / 100]);
  report("p99", series->times[count * 99 / 100]);
}

static void report_start(const struct series* series) {
  double total = series->setting->creation_seconds;
  report("first", total + series->times[0]);
  for (size_t i = 0; i < SHORT_RUN; i++) total += series->times[i];
  report("first_ten", total / SHORT_RUN);
}

static uint64_t hash(const unsigned char* bytes, size_t count) {
  uint64_t value = 0xcbf29ce484222325;
  for (size_t i = 0; i < count; i++) value = (value ^ bytes[i]) * 0x100000001b3;
  return value;
}

void measure(const struct setting* setting, void (*step)(void*), void* context, const void* output,
             size_t output_bytes) {
  const bool times_each = setting->times_each || setting->between || setting->situation == FRAMES;
  struct series series = {setting, step, context, setting->seconds / 4, SHORT_RUN, 0, 0, NULL};
  if (times_each) series.times = allocate(2 * MOST_TIMES * sizeof(double));
  pthread_t thread;
  const pthread_t* busy = setting->situation == BUSY ? &thread : NULL;
  CHECK(busy == NULL || pthread_create(&thread, NULL, stay_busy, NULL) == 0);

  const struct series warm_up = run_with_twin(series);
  if (times_each) report_start(&warm_up);
  series.seconds = setting->seconds;
  const double used_before = processor_seconds(busy);
  series = run_with_twin(series);
  report("processor", (processor_seconds(busy) - used_before) / (double)series.steps);
  report("mean", series.total / (double)series.steps);
  if (times_each) report_quantiles(&series);

  atomic_store(&stop_busy_thread, true);
  if (busy) pthread_join(thread, NULL);
  free(series.times);
  pthreadpool_destroy(setting->pool);
  pthreadpool_destroy(setting->second_pool);
  printf("trip_before=%.0f trip_after=%.0f hash=%016" PRIx64 "\n", setting->round_trip,
         round_trip_ns(), hash(output, output_bytes));
}

void measure_without_pool(double seconds, void (*step)(void*), const void* output,
                          size_t output_bytes) {
  const struct setting setting = {.seconds = seconds, .round_trip = round_trip_ns()};
  measure(&setting, step, NULL, output, output_bytes);
}

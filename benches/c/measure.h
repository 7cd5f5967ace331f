/* The part that every benchmark program shares: its arguments, its timing and its report. */
#ifndef MEASURE_H_
#define MEASURE_H_

#include <pthreadpool.h>
#include <stddef.h>

#include "support.h"

#ifdef __cplusplus
extern "C" {
#endif

enum situation {
  FREE,
  /* Beside a thread that spins. */
  BUSY,
  /* A step every 10 ms. */
  FRAMES,
  /* Beside a second thread, which steps the setting's `twin`. */
  TWICE,
  /* In the cgroup whose cgroup.procs is $CGROUP_PROCS. */
  QUOTA,
  ONE_PROCESSOR,
};

struct setting {
  /* From the command line: POOL THREADS SITUATION SECONDS WORKLOAD [SIZE...] */
  /* NULL if THREADS is 0. Its callers only wait if $CALLER_WAITS is set. */
  pthreadpool_t pool;
  enum situation situation;
  double seconds;
  const char* workload;
  size_t sizes[3];
  double creation_seconds, round_trip;

  /* For the program to set. */
  pthreadpool_t second_pool;
  void* twin;
  /* Runs before each step, and is not timed. */
  void (*between)(void*);
  /* Whether to report quantiles, and the first steps. */
  bool times_each;
};

struct setting read_setting(int argc, char** argv);

/* A new pool of the same count, or NULL for NULL. */
pthreadpool_t pool_like(pthreadpool_t pool);

/* Destroys the setting's pool, and puts this one in its place. */
void replace_pool(struct setting* setting, pthreadpool_t pool);

/* Steps of about a nanosecond. */
static inline void compute(size_t steps) {
  for (uint64_t value = 1; steps != 0; steps--) {
    value *= value;
    __asm__ volatile("" : "+r"(value));
  }
}

/* Warms up, repeats `step`, and destroys the setting's pools. Prints NAME=VALUE pairs: nanoseconds
 * for a step, the core-to-core round trip before and after, and a hash of the output. */
void measure(const struct setting* setting, void (*step)(void*), void* context, const void* output,
             size_t output_bytes);

/* For a program that has made its own. */
void measure_without_pool(double seconds, void (*step)(void*), const void* output,
                          size_t output_bytes);

#ifdef __cplusplus
}
#endif

#endif

/* The part that every benchmark program shares: its arguments, its timing and its report. */
#ifndef MEASURE_H_
#define MEASURE_H_

#include <pthreadpool.h>
#include <stddef.h>

#include "support.h"

#ifdef __cplusplus
extern "C" {
#endif

/* From the command line: POOL THREADS BUSY_THREADS SECONDS WORKLOAD [SIZE...] */
struct setting {
  /* NULL if THREADS is 0. */
  pthreadpool_t pool;
  size_t busy_threads;
  double seconds;
  const char* workload;
  size_t sizes[3];
};

struct setting read_setting(int argc, char** argv);

/* Destroys the setting's pool, and puts this one in its place. */
void replace_pool(struct setting* setting, pthreadpool_t pool);

/* Steps of about a nanosecond. */
static inline void compute(size_t steps) {
  for (uint64_t value = 1; steps != 0; steps--) {
    value *= value;
    __asm__ volatile("" : "+r"(value));
  }
}

/* Warms up, repeats `step`, and prints the mean nanoseconds of one, the core-to-core round trip
 * before and after, and a hash of the output. */
void measure(const struct setting* setting, void (*step)(void*), void* context, const void* output,
             size_t output_bytes);

#ifdef __cplusplus
}
#endif

#endif

/* A stand-in for cpuinfo, on a machine with two kinds of core. */
#ifndef STAND_IN_H_
#define STAND_IN_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct stand_in {
  bool fails_to_start, has_started;
  uint32_t kinds;
  /* The index of the first kind. Threads take turns at the two. */
  uint32_t first_index;
  /* No thread may ask twice while this is the same, unless it is 0. */
  size_t call;
  size_t asks;
  uint32_t (*index_of_this_thread)(void);
};

#endif

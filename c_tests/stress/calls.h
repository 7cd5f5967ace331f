/* Random calls that check each item and each id. */
#ifndef CALLS_H_
#define CALLS_H_

#include "cases.h"

enum { SHARED_POOLS = 5, MOST_THREADS = 24 };

struct checked_pool {
  pthreadpool_t pool;
  /* Whether an item may wait for another: the pool always has a second thread to run that. */
  bool promises_progress;
  /* Its tasks call only shared pools from this index on, because pools order like locks. */
  size_t first_inner;
  struct {
    _Alignas(128) bool is_held;
    /* Plain memory, for ThreadSanitizer to watch. */
    size_t scratch;
  } ids[MOST_THREADS];
};

extern struct checked_pool shared_pools[SHARED_POOLS];

enum event { CALL, NESTED_CALL, BLOCKED_ITEM, STALL, FORK, RESIZE, SWAP, NEW_POOL, EVENTS };

void note(enum event event, size_t count);
size_t count_events(enum event event);

/* A number below `limit`, which advances the sequence. */
size_t pick(uint64_t* sequence, size_t limit);

/* Repeats one random call a random number of times, so that the pool learns its cost. */
void run_burst(struct checked_pool* pool, uint64_t* sequence);

/* Has a child use and destroy the shared pools. Does nothing in such a child. */
void run_child(uint64_t* sequence);

#endif

/* Stands between the static library and libc, to count what it uses and to make it fail.
 *
 * The archive's references to each function in seam.txt are renamed to the `seam_` one, so the
 * library's code is what users get, and the tests' own calls go straight to libc. */
#ifndef SEAM_H_
#define SEAM_H_

#include <stddef.h>
#include <stdint.h>

enum fault {
  NO_MEMORY,
  NO_THREAD,
  /* A wait returns at once, as if woken. */
  SPURIOUS_WAKE_UP,
  /* A wait ends with EINTR. */
  INTERRUPTION,
  /* Forwards or back, by anything from a microsecond to days. */
  CLOCK_JUMP,
  /* The thread loses its processor at a look at the clock, a wait or a wake-up. */
  PREEMPTION,
  FAULTS,
};

void seed_faults(uint64_t seed);
/* The fault strikes at one opportunity in `one_in`, or never if that is 0. */
void set_odds(enum fault fault, unsigned one_in);
/* Also strikes at the opportunity with this index from now, and at `count` - 1 after it. */
void schedule_fault(enum fault fault, size_t index, size_t count);
size_t count_strikes(enum fault fault);

/* From now on, the library's clock moves only by `step` nanoseconds at each look, and by the length
 * of each wait that times out. With a step of 0 it stands still. Set before any thread starts. */
void simulate_clock(int64_t step);
int64_t simulated_time(void);

/* Moves the library's clock. */
void jump_clock(int64_t nanoseconds);

/* How many of the library's threads wait without a timer. */
size_t count_sleepers(void);

/* The library finds its files under this folder. */
void set_root(const char* folder);

/* The library finds that it may use at least this many processors, and that the even ones have a
 * third of the speed. Set before the first pool is created. */
void pretend_unequal_processors(int count);

struct holdings {
  /* Bytes that are not freed yet, and threads that are not joined yet. */
  size_t bytes, threads;
  /* All that were ever made. */
  size_t allocations;
};

struct holdings library_holdings(void);
void expect_nothing_held(void);

/* Any 64 bits, mixed well: a counter in gives random numbers out. */
uint64_t scramble(uint64_t bits);

#endif

#include "round_trip.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

#include "support.h"

enum { ROUND_TRIPS = 4000 };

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

/* Over the second half of the trips. */
double round_trip_ns(void) {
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

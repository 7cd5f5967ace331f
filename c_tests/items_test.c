/* Every loop function against its plain nested loop: items, tiles, order, ids and uarch index. */
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "tiling.h"

#define EXPECT(condition) \
  CHECK_THAT(condition, "%s on %s: %s", call->shape->name, ledger->fixture->name, #condition)

struct ledger {
  const struct fixture* fixture;
  pthread_t caller;
  struct tiling tiling;
  /* Plain memory, which the caller must see written. */
  unsigned char* runs;
  size_t next_in_order;
  size_t visits, helped;
  bool id_in_use[8];
  /* Whether the caller's first task waits until a helper has run one. */
  bool awaits_help;
};

static void record(struct call* call, const struct visit* visit) {
  struct ledger* ledger = call->data;
  const bool on_caller = pthread_equal(pthread_self(), ledger->caller);
  const struct span span = check_visit(call, &ledger->tiling, visit);
  EXPECT(visit->thread < ledger->fixture->threads);
  if (ledger->fixture->threads == 1 || ledger->tiling.items == 1) {
    EXPECT(on_caller != ledger->fixture->caller_waits);
    EXPECT(visit->thread == 0 && span.first == ledger->next_in_order);
    ledger->next_in_order += span.count;
  }
  bool* id_in_use = call->shape->has_thread ? &ledger->id_in_use[visit->thread] : &(bool){false};
  EXPECT(!__atomic_exchange_n(id_in_use, true, __ATOMIC_RELAXED));
  if (!on_caller) increment(&ledger->helped);
  if (ledger->awaits_help) await_count(&ledger->helped, 1);
  if (increment(&ledger->visits) % 64 == 0) sched_yield();
  for (size_t i = 0; i < span.count; i++) ledger->runs[span.first + i]++;
  __atomic_store_n(id_in_use, false, __ATOMIC_RELAXED);
}

static void check_call(const struct fixture* fixture, struct call* call, size_t repeats,
                       bool awaits_help) {
  struct ledger* ledger =
      &(struct ledger){fixture, pthread_self(), tiling_of(call), .awaits_help = awaits_help};
  const size_t items = ledger->tiling.items;
  ledger->runs = allocate(items);
  call->pool = fixture->pool;
  call->visit = record;
  call->data = ledger;
  while (repeats-- != 0) {
    ledger->next_in_order = 0;
    call->shape->run(call);
    for (size_t item = 0; item < items; item++) EXPECT(ledger->runs[item]-- == 1);
  }
  free(ledger->runs);
}

/* Ranges and tiles, aligned to the last dimension: a shape of rank N takes the last N. */
struct extent {
  size_t ranges[MAX_RANK], tiles[MAX_RANK];
};

static struct call call_of(const struct shape* shape, const struct extent* extent) {
  struct call call = {.shape = shape};
  memcpy(call.ranges, extent->ranges + MAX_RANK - shape->rank, shape->rank * sizeof(size_t));
  memcpy(call.tiles, extent->tiles + MAX_RANK - shape->rank, shape->rank * sizeof(size_t));
  return call;
}

static const struct extent SINGLE = {{1, 1, 1, 1, 1, 1}, {1, 1, 1, 1, 1, 1}},
                           RAGGED = {{2, 3, 3, 5, 11, 23}, {1, 1, 2, 2, 4, 5}};

static void check_extents(const struct fixture* fixture) {
  const struct extent extents[] = {
      SINGLE,
      RAGGED,
      /* One tile that is larger than its range; primes; whole tiles. */
      {{1, 1, 1, 1, 1, 3}, {9, 9, 9, 9, 9, 9}},
      {{2, 3, 2, 5, 7, 13}, {1, 1, 1, 1, 1, 1}},
      {{2, 2, 4, 4, 6, 32}, {1, 1, 2, 2, 3, 4}},
      /* The last dimension is one tile; a long row; fewer items than threads. */
      {{2, 1, 2, 3, 37, 6}, {1, 1, 1, 2, 3, 8}},
      {{1, 1, 1, 1, 1, 1009}, {1, 1, 1, 1, 1, 3}},
      {{1, 1, 1, 1, 1, 3}, {1, 1, 1, 1, 1, 1}},
  };
  FOR_EACH_SHAPE (shape) {
    for (size_t e = 0; e < COUNT_OF(extents); e++) {
      struct call call = call_of(shape, &extents[e]);
      check_call(fixture, &call, 6, false);
    }
  }
}

COMMON_CASE(every_item_runs_once_in_the_right_tile) { on_each_pool(0, check_extents); }

static const struct shape* shape_to_share;

static void check_sharing(const struct fixture* fixture) {
  struct call call = call_of(shape_to_share, &RAGGED);
  check_call(fixture, &call, 1, !shape_to_share->is_dynamic || has_second_processor());
}

/* On new pools, because only its first dynamic call is sure to be shared by a pool. */
COMMON_CASE(helpers_take_part_in_every_loop_function) {
  FOR_EACH_SHAPE (shape) {
    shape_to_share = shape;
    on_each_pool(2, check_sharing);
  }
}

static void check_empty(const struct fixture* fixture) {
  FOR_EACH_SHAPE (shape) {
    for (size_t d = 0; d < shape->rank; d++) {
      /* `record` refuses any task call, since no start is below a range of 0. */
      struct call call = call_of(shape, &RAGGED);
      call.ranges[d] = 0;
      check_call(fixture, &call, 1, false);
    }
  }
}

OWN_CASE(an_empty_dimension_means_no_task_call) { on_each_pool(0, check_empty); }

static void check_zero_tiles(const struct fixture* fixture) {
  FOR_EACH_SHAPE (shape) {
    struct call call = call_of(shape, &RAGGED);
    memset(call.tiles, 0, sizeof call.tiles);
    if (!shape->is_dynamic) call.ranges[0] = 0;
    check_call(fixture, &call, 2, false);
  }
}

OWN_CASE(a_tile_of_0_is_fine_in_dynamic_and_empty_calls) { on_each_pool(0, check_zero_tiles); }

static void check_huge_tiles(const struct fixture* fixture) {
  FOR_EACH_SHAPE (shape) {
    for (size_t parts = 1; parts <= 5; parts += 2) {
      struct call call = call_of(shape, &RAGGED);
      for (size_t d = shape->rank - shape->tiled; d < shape->rank; d++) {
        call.ranges[d] = SIZE_MAX - d % 2;
        call.tiles[d] = SIZE_MAX / parts - 1;
      }
      check_call(fixture, &call, 2, false);
    }
  }
}

OWN_CASE(ranges_up_to_size_max_work) { on_each_pool(0, check_huge_tiles); }

struct sums {
  size_t sizes, ends;
};

/* Runs that cover a range once have sizes that add up to it; their squared ends telescope too. */
static void add_up(struct call* call, const struct visit* visit) {
  struct sums* sums = call->data;
  const size_t start = visit->start[call->shape->rank - 1],
               size = visit->size[call->shape->rank - 1];
  __atomic_fetch_add(&sums->sizes, size, __ATOMIC_RELAXED);
  __atomic_fetch_add(&sums->ends, (start + size) * (start + size) - start * start,
                     __ATOMIC_RELAXED);
}

static void check_countless_items(const struct fixture* fixture) {
  const size_t counts[] = {SIZE_MAX, SIZE_MAX / 2 + 2, 0x80000000, 0x80000001, 0xffffffff};
  FOR_EACH_SHAPE (shape) {
    for (size_t c = 0; shape->is_dynamic && c < COUNT_OF(counts); c++) {
      struct sums sums = {0, 0};
      struct call call = row_call(shape, fixture->pool, counts[c], add_up, &sums);
      shape->run(&call);
      CHECK_THAT(sums.sizes == counts[c] && sums.ends == counts[c] * counts[c], "%s", shape->name);
    }
  }
}

OWN_CASE(dynamic_calls_take_size_max_items) { on_each_pool(0, check_countless_items); }

static void check_flags(const struct fixture* fixture) {
  const uint32_t flags[] = {PTHREADPOOL_FLAG_YIELD_WORKERS, PTHREADPOOL_FLAG_DONT_SPIN_WORKERS,
                            0xfff8, 0};
  FOR_EACH_SHAPE (shape) {
    for (size_t f = 0; f < COUNT_OF(flags); f++) {
      struct call call = call_of(shape, &RAGGED);
      call.flags = flags[f];
      check_call(fixture, &call, 2, false);
    }
  }
}

COMMON_CASE(spin_flags_and_unknown_flags_change_no_result) { on_each_pool(0, check_flags); }

static void check_resized(const struct fixture* fixture) {
  struct fixture resized = *fixture;
  FOR_EACH_SHAPE (shape) {
    resized.threads = resized.threads % fixture->threads + 1;
    CHECK(pthreadpool_set_threads_count(fixture->pool, resized.threads) == resized.threads);
    struct call call = call_of(shape, &RAGGED);
    check_call(&resized, &call, 2,
               !shape->is_dynamic && !fixture->is_hosted && resized.threads > 1);
  }
}

OWN_CASE(ids_stay_below_a_changed_count) { on_each_pool(2, check_resized); }

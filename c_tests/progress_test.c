/* An item that blocks holds up no other. A broken promise hangs, which the time limit reports. */
#include "shapes.h"

enum { ITEMS = 21 };

struct blockade {
  size_t items;
  /* Which items wait, and for how many to have started. */
  size_t first_blocker, blockers, awaited;
  size_t started;
};

static void block(struct call* call, const struct visit* visit) {
  struct blockade* blockade = call->data;
  increment(&blockade->started);
  if (visit->start[call->shape->rank - 1] - blockade->first_blocker < blockade->blockers) {
    await_count(&blockade->started, blockade->awaited);
  }
}

/* The same call site is cheap `cheap_calls` times, and then blocks. */
static void run_blockade(const struct shape* shape, const struct fixture* fixture,
                         size_t cheap_calls, struct blockade blockade) {
  if (fixture->is_hosted && blockade.items != fixture->threads) return;
  struct blockade state = {0};
  struct call call = row_call(shape, fixture->pool, blockade.items, block, &state);
  while (cheap_calls-- != 0) shape->run(&call);
  state = blockade;
  shape->run(&call);
  CHECK(state.started == blockade.items);
}

static void check_each_function(const struct fixture* fixture) {
  FOR_EACH_SHAPE (shape) {
    if (shape->is_dynamic) continue;
    run_blockade(shape, fixture, LEARNING_CALLS, (struct blockade){ITEMS, 0, 1, ITEMS, 0});
  }
}

COMMON_CASE(a_blocked_item_holds_up_no_other_in_any_function) {
  on_each_pool(2, check_each_function);
}

static void check_each_item(const struct fixture* fixture) {
  for (size_t item = 0; item < ITEMS; item++) {
    const struct blockade blockade = {ITEMS, item, 1, ITEMS, 0};
    run_blockade(SHAPES, fixture, 0, blockade);
    run_blockade(SHAPES, fixture, LEARNING_CALLS, blockade);
  }
}

COMMON_CASE(whichever_item_blocks_the_others_run) { on_each_pool(2, check_each_item); }

static void check_crowds(const struct fixture* fixture) {
  const size_t threads = fixture->threads;
  for (size_t cheap_calls = 0; cheap_calls <= LEARNING_CALLS; cheap_calls += LEARNING_CALLS) {
    run_blockade(SHAPES, fixture, cheap_calls, (struct blockade){threads, 0, threads, threads, 0});
    for (size_t first = 0; first < 1000; first += 331) {
      run_blockade(SHAPES, fixture, cheap_calls,
                   (struct blockade){1000, first, threads - 1, 1000, 0});
    }
  }
}

COMMON_CASE(as_many_items_as_threads_can_wait_for_each_other) { on_each_pool(2, check_crowds); }

COMMON_CASE(a_hundred_threads_can_wait_for_each_other) {
  const pthreadpool_t pool = pthreadpool_create(100);
  for (int round = 0; round < 3; round++) meet(pool, 0, NULL, NULL);
  pthreadpool_destroy(pool);
}

static void check_after_pauses(const struct fixture* fixture) {
  if (fixture->is_hosted) return;
  struct blockade state = {0};
  struct call call = row_call(SHAPES, fixture->pool, 2, block, &state);
  /* The helpers are spinning, dozing, and asleep or gone. */
  const double pauses[] = {0, 0.002, 0.15};
  for (size_t p = 0; p < 2 * COUNT_OF(pauses); p++) {
    call.flags = p % 2 ? PTHREADPOOL_FLAG_DONT_SPIN_WORKERS : 0;
    state = (struct blockade){0};
    for (int i = 0; i < LEARNING_CALLS; i++) SHAPES->run(&call);
    sleep_seconds(pauses[p / 2]);
    state = (struct blockade){2, 0, 2, 2, 0};
    SHAPES->run(&call);
    CHECK(state.started == 2);
  }
}

COMMON_CASE(progress_holds_after_a_pause) { on_each_pool(2, check_after_pauses); }

static void nap_until_all_have(void* ids_seen, size_t thread, size_t item) {
  const unsigned seen = __atomic_or_fetch((unsigned*)ids_seen, 1u << thread, __ATOMIC_RELAXED);
  if (seen == 0xff) return;
  sleep_seconds(item % 2 ? 20e-6 : 50e-6);
}

COMMON_CASE(items_that_block_briefly_bring_every_thread) {
  const pthreadpool_t pool = pthreadpool_create(8);
  unsigned ids_seen = 0;
  pthreadpool_parallelize_1d_with_thread(pool, nap_until_all_have, &ids_seen, 20000, 0);
  CHECK(ids_seen == 0xff);
  pthreadpool_destroy(pool);
}

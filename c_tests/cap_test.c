/* PTHREADPOOL_FLAG_MAX_THREADS. */
#include <pthreadpool_ext.h>

#include "shapes.h"

struct capped {
  size_t cap, items;
  /* How many items wait for each other. */
  size_t meeting;
};

static void run_capped(struct call* call, const struct visit* visit) {
  struct capped* capped = call->data;
  CHECK_THAT(visit->thread < capped->cap, "%s: id %zu", call->shape->name, visit->thread);
  for (size_t i = 0; i < visit->size[call->shape->rank - 1]; i++) increment(&capped->items);
  await_count(&capped->items, capped->meeting);
  /* Lets in any thread that may come. */
  sleep_seconds(1e-4);
}

static void call_each_shape(pthreadpool_t pool, size_t cap, size_t items, size_t meeting) {
  FOR_EACH_SHAPE (shape) {
    if (!shape->has_thread) continue;
    struct capped capped = {cap, 0, shape->is_dynamic ? 0 : meeting};
    struct call call = row_call(shape, pool, items, run_capped, &capped);
    call.flags = PTHREADPOOL_FLAG_MAX_THREADS(cap);
    shape->run(&call);
    CHECK(capped.items == items);
  }
}

static void check_caps(const struct fixture* fixture) {
  meet(fixture->pool, 0, NULL, NULL);
  for (size_t cap = 1; cap < 4; cap++) {
    const size_t threads = cap < fixture->threads ? cap : fixture->threads;
    call_each_shape(fixture->pool, cap, 12, fixture->is_hosted ? 0 : threads);
  }
  meet(fixture->pool, 0, NULL, NULL);
  meet(fixture->pool, PTHREADPOOL_FLAG_MAX_THREADS(65535), NULL, NULL);
}

OWN_CASE(a_capped_call_gets_that_many_threads_and_the_next_gets_all) {
  on_each_pool(0, check_caps);
}

static void expect_id(void* held, size_t thread, size_t item) {
  CHECK_THAT(thread == *(size_t*)held, "id %zu in item %zu", thread, item);
}

static void make_nested_calls(void* pool, size_t thread) {
  for (size_t items = 1; items < 3; items++) {
    pthreadpool_parallelize_1d_with_thread(pool, expect_id, &thread, items,
                                           PTHREADPOOL_FLAG_MAX_THREADS(1));
  }
}

OWN_CASE(a_nested_call_keeps_its_id_whatever_its_cap) {
  const pthreadpool_t pool = pthreadpool_create(4);
  meet(pool, 0, make_nested_calls, pool);
  pthreadpool_destroy(pool);
}

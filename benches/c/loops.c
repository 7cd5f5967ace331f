/* Times one call of a synthetic loop, with whichever pool is preloaded. */
#include <string.h>

#include "host.h"
#include "measure.h"
#include "support.h"

struct loop {
  pthreadpool_t pool;
  size_t items;
  /* Steps of about a nanosecond in each item, and of serial work between calls. */
  size_t steps, gap_steps;
  /* A second pool of the same count, on own threads and on an executor. */
  pthreadpool_t other, borrowing;
  float* buffer;
};

static void even(void* loop, size_t i) {
  (void)i;
  compute(((const struct loop*)loop)->steps);
}

static void even_run(void* loop, size_t start, size_t size) {
  (void)start;
  compute(size * ((const struct loop*)loop)->steps);
}

static void rising(void* context, size_t i) {
  const struct loop* loop = context;
  compute(2 * loop->steps * i / loop->items);
}

/* An eighth of the items do all the work. */
static void cluster(void* context, size_t i) {
  const struct loop* loop = context;
  if (i * 8 / loop->items == 1) compute(8 * loop->steps);
}

#define UNUSED __attribute__((unused))
#define INDEX(name) UNUSED size_t name
static void empty_1d(UNUSED void* context, INDEX(i)) {}
static void empty_3d(UNUSED void* context, INDEX(i), INDEX(j), INDEX(k)) {}
static void empty_tile(UNUSED void* context, INDEX(i), INDEX(j), INDEX(size_i), INDEX(size_j)) {}
static void empty_6d(UNUSED void* context, INDEX(i), INDEX(j), INDEX(k), INDEX(l), INDEX(m),
                     INDEX(n)) {}

#define WORKLOAD(name, function, task, ...)                                     \
  static void call_##name(void* context) {                                      \
    struct loop* loop = context;                                                \
    pthreadpool_parallelize_##function(loop->pool, task, loop, __VA_ARGS__, 0); \
  }

WORKLOAD(empty_1d, 1d, empty_1d, loop->items)
WORKLOAD(empty_tiled_2d, 2d_tile_2d, empty_tile, 4, 8 * loop->items, 4, 8)
WORKLOAD(empty_dynamic_2d, 2d_tile_2d_dynamic, empty_tile, 4, 8 * loop->items, 4, 8)
WORKLOAD(empty_3d, 3d, empty_3d, loop->items / 1000, 20, 50)
WORKLOAD(empty_6d, 6d, empty_6d, loop->items / 10000, 4, 5, 10, 5, 10)
WORKLOAD(even, 1d, even, loop->items)
WORKLOAD(even_dynamic, 1d_tile_1d_dynamic, even_run, loop->items, 1)
WORKLOAD(rising, 1d, rising, loop->items)
WORKLOAD(cluster, 1d, cluster, loop->items)

static void call_after_gap(void* context) {
  compute(((struct loop*)context)->gap_steps);
  call_even(context);
}

static void call_on_executor(void* context) {
  struct loop* loop = context;
  compute(loop->gap_steps);
  pthreadpool_parallelize_1d(loop->borrowing, even, loop, loop->items, 0);
}

static void call_two_pools(void* context) {
  struct loop* loop = context;
  call_even(loop);
  pthreadpool_parallelize_1d(loop->other, even, loop, loop->items, 0);
}

static void call_new_pool(void* context) {
  struct loop* loop = context;
  const pthreadpool_t pool =
      loop->pool ? pthreadpool_create(pthreadpool_get_threads_count(loop->pool)) : NULL;
  pthreadpool_parallelize_1d(pool, even, loop, loop->items, 0);
  pthreadpool_destroy(pool);
}

static void nap(void* loop, INDEX(i)) {
  sleep_seconds((double)((const struct loop*)loop)->steps * 1e-9);
}

WORKLOAD(sleeping, 1d, nap, loop->items)

enum { BUFFER_FLOATS = 32 * 1024 };

__attribute__((optimize("O3"))) static void scale(void* loop, size_t start, size_t size) {
  float* values = ((const struct loop*)loop)->buffer + start;
  for (size_t i = 0; i < size; i++) values[i] = values[i] * 0.5f + 1;
}

/* Each operator covers another part of the buffer, so that data moves between the threads. */
static void call_chain(void* context) {
  struct loop* loop = context;
  for (size_t quarters = 1; quarters <= 4; quarters++) {
    pthreadpool_parallelize_1d_tile_1d_dynamic(loop->pool, scale, loop,
                                               BUFFER_FLOATS / 4 * quarters, 256, 0);
  }
}

int main(int argc, char** argv) {
#define ENTRY(name) \
  { #name, call_##name }
  static const struct {
    const char* name;
    void (*call)(void*);
  } workloads[] = {ENTRY(empty_1d),     ENTRY(empty_tiled_2d), ENTRY(empty_dynamic_2d),
                   ENTRY(empty_3d),     ENTRY(empty_6d),       ENTRY(even),
                   ENTRY(even_dynamic), ENTRY(rising),         ENTRY(cluster),
                   ENTRY(after_gap),    ENTRY(on_executor),    ENTRY(two_pools),
                   ENTRY(new_pool),     ENTRY(sleeping),       ENTRY(chain)};
  const struct setting setting = read_setting(argc, argv);
  static _Alignas(128) struct loop loop;
  loop = (struct loop){setting.pool,
                       setting.sizes[0],
                       setting.sizes[1],
                       setting.sizes[2],
                       NULL,
                       NULL,
                       random_floats(BUFFER_FLOATS, 1)};
  const size_t threads = pthreadpool_get_threads_count(setting.pool);
  if (threads > 1 && strcmp(setting.workload, "two_pools") == 0)
    loop.other = pthreadpool_create(threads);
  if (threads > 1 && strcmp(setting.workload, "on_executor") == 0) {
    loop.borrowing = host_pool(host_create(threads - 1, HOST_THREADS), threads);
  }
  for (size_t i = 0; i < COUNT_OF(workloads); i++) {
    if (strcmp(workloads[i].name, setting.workload) == 0) {
      measure(&setting, workloads[i].call, &loop, NULL, 0);
      return 0;
    }
  }
  CHECK_THAT(false, "no loop is called %s", setting.workload);
}

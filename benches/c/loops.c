/* Times one call of a synthetic loop, with whichever pool is preloaded. */
#include <pthreadpool_ext.h>
#include <string.h>

#include "host.h"
#include "measure.h"
#include "support.h"

struct loop {
  pthreadpool_t pool;
  size_t items;
  /* Steps of about a nanosecond in each item, and of serial work between calls. */
  size_t steps, gap_steps;
  /* Of the same count, on own threads or on an executor. */
  pthreadpool_t second_pool;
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

#define DYNAMIC_FORM(task)                                        \
  static void task##_run(void* loop, size_t start, size_t size) { \
    for (size_t i = start; i < start + size; i++) task(loop, i);  \
  }

DYNAMIC_FORM(rising)
DYNAMIC_FORM(cluster)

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
WORKLOAD(rising_dynamic, 1d_tile_1d_dynamic, rising_run, loop->items, 1)
WORKLOAD(cluster_dynamic, 1d_tile_1d_dynamic, cluster_run, loop->items, 1)

static void gap(void* loop) { compute(((struct loop*)loop)->gap_steps); }

/* The gap's work, as a call that is capped to one thread. Upstream ignores the cap. */
static void capped_call(void* context) {
  static struct loop capped;
  const struct loop* loop = context;
  capped.steps = loop->gap_steps / loop->items;
  pthreadpool_parallelize_1d(loop->pool, even, &capped, loop->items,
                             PTHREADPOOL_FLAG_MAX_THREADS(1));
}

/* Two operators, of which the first gets one thread. */
static void call_first_capped(void* context) {
  struct loop* loop = context;
  pthreadpool_parallelize_1d_tile_1d_dynamic(loop->pool, even_run, loop, loop->items, 1,
                                             PTHREADPOOL_FLAG_MAX_THREADS(1));
  call_even(loop);
}

static void call_first_recounted(void* context) {
  struct loop* loop = context;
  pthreadpool_set_threads_count(loop->pool, 1);
  call_even_dynamic(loop);
  pthreadpool_set_threads_count(loop->pool, SIZE_MAX);
  call_even(loop);
}

static void call_seldom_heavy(void* context) {
  static struct loop free_of_cost;
  const struct loop* loop = context;
  for (int call = 0; call < 15; call++) {
    pthreadpool_parallelize_1d(loop->pool, even, &free_of_cost, loop->items, 0);
  }
  call_even(context);
}

static void call_on_second(void* context) {
  struct loop* loop = context;
  pthreadpool_parallelize_1d(loop->second_pool, even, loop, loop->items, 0);
}

static void call_two_pools(void* loop) {
  call_even(loop);
  call_on_second(loop);
}

static void call_new_pool(void* context) {
  struct loop* loop = context;
  const pthreadpool_t pool = pool_like(loop->pool);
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

static pthreadpool_t on_executor_like(pthreadpool_t pool) {
  const size_t threads = pthreadpool_get_threads_count(pool);
  return pool ? host_pool(host_create(threads - 1, HOST_THREADS), threads) : NULL;
}

struct workload {
  const char* name;
  void (*call)(void*);
  /* Before each call, if the third size is given. */
  void (*between)(void*);
  pthreadpool_t (*make_second_pool)(pthreadpool_t);
};

#define ENTRY(name) \
  { #name, call_##name, gap, NULL }

static const struct workload WORKLOADS[] = {
    ENTRY(empty_1d),
    ENTRY(empty_tiled_2d),
    ENTRY(empty_dynamic_2d),
    ENTRY(empty_3d),
    ENTRY(empty_6d),
    ENTRY(even),
    ENTRY(even_dynamic),
    ENTRY(rising),
    ENTRY(rising_dynamic),
    ENTRY(cluster),
    ENTRY(cluster_dynamic),
    ENTRY(first_capped),
    ENTRY(first_recounted),
    ENTRY(seldom_heavy),
    ENTRY(new_pool),
    ENTRY(sleeping),
    ENTRY(chain),
    {"after_capped", call_even, capped_call, NULL},
    {"on_executor", call_on_second, gap, on_executor_like},
    {"two_pools", call_two_pools, gap, pool_like},
};

int main(int argc, char** argv) {
  struct setting setting = read_setting(argc, argv);
  const struct workload* workload = WORKLOADS;
  while (strcmp(workload->name, setting.workload) != 0) {
    CHECK_THAT(++workload != WORKLOADS + COUNT_OF(WORKLOADS), "no loop is called %s",
               setting.workload);
  }
  if (workload->make_second_pool) setting.second_pool = workload->make_second_pool(setting.pool);
  static _Alignas(128) struct loop loop;
  loop = (struct loop){setting.pool,     setting.sizes[0],    setting.sizes[1],
                       setting.sizes[2], setting.second_pool, random_floats(BUFFER_FLOATS, 1)};
  setting.twin = &loop;
  setting.between = loop.gap_steps != 0 ? workload->between : NULL;
  measure(&setting, workload->call, &loop, NULL, 0);
}

/* Times one call of a synthetic loop, with whichever pool is preloaded. */
#include <string.h>

#include "measure.h"
#include "support.h"

struct loop {
  pthreadpool_t pool;
  size_t items;
  /* Steps of about a nanosecond in each item. */
  size_t steps;
};

static void compute(size_t steps) {
  for (uint64_t value = 1; steps != 0; steps--) {
    value *= value;
    __asm__ volatile("" : "+r"(value));
  }
}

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

int main(int argc, char** argv) {
#define ENTRY(name) \
  { #name, call_##name }
  static const struct {
    const char* name;
    void (*call)(void*);
  } workloads[] = {ENTRY(empty_1d),     ENTRY(empty_tiled_2d), ENTRY(empty_dynamic_2d),
                   ENTRY(empty_3d),     ENTRY(empty_6d),       ENTRY(even),
                   ENTRY(even_dynamic), ENTRY(rising),         ENTRY(cluster)};
  const struct setting setting = read_setting(argc, argv);
  static _Alignas(128) struct loop loop;
  loop = (struct loop){setting.pool, setting.sizes[0], setting.sizes[1]};
  for (size_t i = 0; i < COUNT_OF(workloads); i++) {
    if (strcmp(workloads[i].name, setting.workload) == 0) {
      measure(&setting, workloads[i].call, &loop, NULL, 0);
      return 0;
    }
  }
  CHECK_THAT(false, "no loop is called %s", setting.workload);
}

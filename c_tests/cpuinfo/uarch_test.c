/* The uarch index. The stand-in is linked in, or else `STAND_IN` names a module to load late. */
#include <dlfcn.h>
#include <stdlib.h>

#include "shapes.h"
#include "stand_in.h"

__attribute__((weak)) extern struct stand_in stand_in;

static struct stand_in* cpuinfo;

static void find_stand_in(void) {
  void* module = &stand_in != NULL ? NULL : dlopen(getenv("STAND_IN"), RTLD_NOW | RTLD_GLOBAL);
  cpuinfo = module == NULL ? &stand_in : dlsym(module, "stand_in");
  CHECK_THAT(cpuinfo != NULL, "%s", dlerror());
}

static void expect_default(struct call* call, const struct visit* visit) {
  CHECK_THAT(visit->uarch == DEFAULT_UARCH, "%s: %u", call->shape->name, visit->uarch);
}

static void expect_own_kind(struct call* call, const struct visit* visit) {
  const uint32_t index = cpuinfo->index_of_this_thread();
  CHECK_THAT(visit->uarch == (index <= MAX_UARCH ? index : DEFAULT_UARCH), "%s: %u on %u",
             call->shape->name, visit->uarch, index);
  sleep_seconds(20e-6);
}

static void run_each_shape(pthreadpool_t pool, void (*expect)(struct call*, const struct visit*)) {
  FOR_EACH_SHAPE (shape) {
    struct call call = row_call(shape, pool, 40, expect, NULL);
    cpuinfo->call++;
    if (shape->has_uarch) shape->run(&call);
  }
}

static void check_own_kinds(const struct fixture* fixture) {
  /* As if the threads had migrated. In the end, neither index is in range. */
  for (cpuinfo->first_index = 0; cpuinfo->first_index <= MAX_UARCH + 1; cpuinfo->first_index++) {
    run_each_shape(fixture->pool, expect_own_kind);
  }
}

OWN_CASE(each_thread_gets_the_index_of_its_own_core_and_asks_once_in_a_call) {
  find_stand_in();
  on_each_pool(0, check_own_kinds);
}

static void check_defaults(const struct fixture* fixture) {
  run_each_shape(fixture->pool, expect_default);
}

OWN_CASE(cpuinfo_is_not_asked_on_equal_cores) {
  find_stand_in();
  cpuinfo->kinds = 1;
  on_each_pool(0, check_defaults);
}

OWN_CASE(cpuinfo_is_not_asked_if_it_fails_to_start) {
  find_stand_in();
  cpuinfo->fails_to_start = true;
  on_each_pool(0, check_defaults);
}

static void inner(void* unused, uint32_t uarch, size_t item) {
  (void)unused, (void)item;
  CHECK(uarch == 7);
}

static void outer(void* pool, uint32_t uarch, size_t item) {
  (void)item;
  CHECK(uarch == 1);
  pthreadpool_parallelize_1d_with_uarch(pool, inner, NULL, 7, 0, 3, 0);
}

OWN_CASE(a_nested_call_has_its_own_limit_and_leaves_the_outer_ones_answer) {
  find_stand_in();
  pthreadpool_parallelize_1d_with_uarch(NULL, outer, NULL, 0, 1, 4, 0);
  CHECK(cpuinfo->asks == 1 + 4);
}

/* cpuinfo inside an engine, `ENGINE`, that is loaded late on a machine of unequal cores. */
#include <dlfcn.h>
#include <stdlib.h>

#include "cases.h"
#include "seam.h"

enum { DEFAULT = 9 };

static uint32_t index_in(pthreadpool_task_1d_with_id_t task) {
  uint32_t index = 0;
  pthreadpool_parallelize_1d_with_uarch(NULL, task, &index, DEFAULT, 1, 1, 0);
  return index;
}

static pthreadpool_task_1d_with_id_t load_engine(void) {
  void* engine = dlopen(getenv("ENGINE"), RTLD_NOW | RTLD_LOCAL);
  CHECK_THAT(engine != NULL, "%s", dlerror());
  return (pthreadpool_task_1d_with_id_t)dlsym(engine, "note_index");
}

static void own_task(void* index, uint32_t uarch, size_t item) {
  (void)item;
  *(uint32_t*)index = uarch;
}

OWN_CASE(an_engines_cpuinfo_is_found_although_an_earlier_loop_found_none) {
  pretend_unequal_processors(2);
  CHECK(index_in(own_task) == DEFAULT);
  const pthreadpool_task_1d_with_id_t task = load_engine();
  pthreadpool_destroy(pthreadpool_create(1));
  CHECK(index_in(task) == 1);
}

static void expect_default(void* task, size_t thread) {
  (void)thread;
  CHECK(index_in((pthreadpool_task_1d_with_id_t)task) == DEFAULT);
}

/* Its caller may be a constructor, and hold the loader's lock. */
OWN_CASE(a_task_searches_no_module) {
  pretend_unequal_processors(2);
  const pthreadpool_task_1d_with_id_t task = load_engine();
  const pthreadpool_t pool = pthreadpool_create(2);
  meet(pool, 0, expect_default, (void*)task);
  CHECK(index_in(task) == 1);
  pthreadpool_destroy(pool);
}

/* The system's cpuinfo, whether the program links it or not. Not a case, since a forked
 * child looks for it in another way. */
#include <dlfcn.h>
#include <pthreadpool.h>

#include "support.h"

static void expect_below(void* kinds, uint32_t uarch, size_t item) {
  const uint32_t count = (*(uint32_t(**)(void))kinds)();
  (void)item;
  CHECK(count == 1 ? uarch == 99 : uarch < count);
}

/* Its functions abort unless somebody has started it, which the test does not. */
int main(void) {
  expect_pool("ours");
  void* module = dlopen("libcpuinfo.so.0", RTLD_NOW | RTLD_LOCAL);
  CHECK_THAT(module != NULL, "%s", dlerror());
  void* kinds = dlsym(module, "cpuinfo_get_uarchs_count");
  const pthreadpool_t pool = pthreadpool_create(2);
  pthreadpool_parallelize_1d_with_uarch(pool, expect_below, &kinds, 99, 50, 1000, 0);
  pthreadpool_destroy(pool);
}

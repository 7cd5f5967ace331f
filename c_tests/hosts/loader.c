/* loader team|own MODULE...: opens the modules privately, and checks the last, which is engine.c.
 * Without any, it uses two pools itself. */
#include <dlfcn.h>

#include "cases.h"

int main(int argc, char** argv) {
  expect_pool("ours");
  start_time_limit();
  void* module = NULL;
  for (int i = 2; i < argc; i++) {
    module = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
    CHECK_THAT(module != NULL, "%s", dlerror());
  }
  CHECK(dlsym(RTLD_DEFAULT, "GOMP_parallel") == NULL && dlerror() != NULL);
  if (module != NULL) ((void (*)(const char*))dlsym(module, "check_engine"))(argv[1]);
  for (int pools = 0; module == NULL && pools < 2; pools++) {
    const pthreadpool_t pool = pthreadpool_create(3);
    meet(pool, 0, NULL, NULL);
    pthreadpool_destroy(pool);
  }
  CHECK_THAT(dlerror() == NULL, "the library left a message for dlerror");
}

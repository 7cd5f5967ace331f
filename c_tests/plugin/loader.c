/* loader PLUGIN: loads it, lets it work and unloads it, again and again. The loader itself has no
 * pool, so the library comes and goes with the plug-in. */
#include <dlfcn.h>

#include "child.h"
#include "support.h"

static void do_nothing(void* unused) { (void)unused; }

int main(int argc, char** argv) {
  CHECK_THAT(argc == 2, "usage: %s PLUGIN", argv[0]);
  start_time_limit();
  for (int round = 0; round < 5; round++) {
    void* plugin = dlopen(argv[1], RTLD_LAZY);
    CHECK_THAT(plugin != NULL, "%s", dlerror());
    ((void (*)(void))dlsym(plugin, "work"))();
    CHECK(dlclose(plugin) == 0 && dlerror() == NULL);
    /* A helper that spins or dozes would now run unmapped code, and so would a fork handler. */
    sleep_seconds(0.02);
    expect_exit(0, do_nothing, NULL);
  }
}

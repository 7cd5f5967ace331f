#include "cases.h"
#include "host.h"

/* Weak, because upstream lacks it, and so does its header. */
__attribute__((weak)) pthreadpool_t pthreadpool_create_hosted(
    void (*loop)(void*, size_t, void (*)(void*, size_t), void*), void* host, size_t threads);

void on_each_pool(size_t least_threads, void (*check)(const struct fixture*)) {
  static const struct {
    const char* name;
    size_t threads;
    enum { OWN, EXECUTOR, LOOP } supply;
  } kinds[] = {{"NULL", 0, OWN},      {"1 thread", 1, OWN},         {"2 threads", 2, OWN},
               {"8 threads", 8, OWN}, {"an executor", 4, EXECUTOR}, {"a host's loop", 4, LOOP}};
  for (size_t k = 0; k < COUNT_OF(kinds); k++) {
    const size_t threads = kinds[k].threads;
    const bool is_hosted = kinds[k].supply == LOOP;
    if (threads < least_threads || (is_hosted && pthreadpool_create_hosted == NULL)) continue;
    struct fixture fixture = {kinds[k].name, NULL, threads == 0 ? 1 : threads, NULL, is_hosted};
    if (kinds[k].supply != OWN) {
      fixture.host = host_create(threads - 1, HOST_THREADS);
      fixture.pool = is_hosted ? pthreadpool_create_hosted(host_loop, fixture.host, threads)
                               : host_pool(fixture.host, threads);
    } else if (threads != 0) {
      fixture.pool = pthreadpool_create(threads);
    }
    CHECK(pthreadpool_get_threads_count(fixture.pool) == fixture.threads);
    check(&fixture);
    pthreadpool_destroy(fixture.pool);
    if (fixture.host != NULL) host_destroy(fixture.host);
  }
}

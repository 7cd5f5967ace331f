/* With PTHREADPOOL_HOST=openmp. Not a case, since those run in forked children, which use no host.
 */
#include "options.h"

#include "cases.h"
#include "process.h"

static size_t workers_of(pthreadpool_t pool) {
  meet(pool, 0, NULL, NULL);
  const size_t workers = count_workers().workers;
  pthreadpool_destroy(pool);
  return workers;
}

int main(void) {
  start_time_limit();
  CHECK(workers_of(POOL_WITH(.threads_count = 2, .flags = PTHREADPOOL_OPTION_COUNTERS)) == 0);
  CHECK(workers_of(POOL_WITH(.threads_count = 2, .stack_size = 1 << 20)) == 1);
  return 0;
}

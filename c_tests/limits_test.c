/* Limits that the kernel sets: on memory, on threads and on system calls. */
#include <errno.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "cases.h"
#include "process.h"
#include "sandbox.h"

/* Returns the limit before. */
static rlim_t set_limit(int resource, rlim_t value) {
  struct rlimit limit;
  CHECK(getrlimit(resource, &limit) == 0);
  CHECK(setrlimit(resource, &(struct rlimit){value, limit.rlim_max}) == 0);
  return limit.rlim_cur;
}

static size_t stack_size(void) {
  pthread_attr_t usual;
  size_t size;
  CHECK(pthread_attr_init(&usual) == 0 && pthread_attr_getstacksize(&usual, &size) == 0);
  return size;
}

static void check_refusals(int resource, rlim_t value, size_t most_workers) {
  const pthreadpool_t pool = pthreadpool_create(8);
  const rlim_t before = set_limit(resource, value);
  run_calls(pool);
  run_naps(pool);
  set_limit(resource, before);
  CHECK(count_workers().workers <= most_workers && pthreadpool_get_threads_count(pool) == 8);
  meet(pool, 0, NULL, NULL);
  pthreadpool_destroy(pool);
}

static void leave_room_for_stacks(void* stacks) {
  const size_t count = *(size_t*)stacks;
  check_refusals(RLIMIT_AS, measure_memory().mapped + (2 * count + 1) * stack_size() / 2, count);
}

OWN_CASE(loops_complete_with_no_room_for_stacks_and_threads_come_once_there_is) {
  for (size_t stacks = 0; stacks < 3; stacks++) expect_exit(0, leave_room_for_stacks, &stacks);
}

/* A cgroup's `pids.max` refuses in the same way, with EAGAIN from `clone`. */
OWN_CASE(loops_complete_at_the_limit_of_threads) {
  enum { NOBODY = 65534 };
  /* The limit does not bind root. */
  CHECK(getuid() != 0 || setuid(NOBODY) == 0);
  check_refusals(RLIMIT_NPROC, 0, 0);
}

OWN_CASE(create_returns_null_when_the_address_space_is_full) {
  static pthreadpool_t pools[10000];
  size_t count = 0;
  set_limit(RLIMIT_AS, measure_memory().mapped + (1 << 20));
  while ((pools[count] = pthreadpool_create(count % 2 * 8)) != NULL) {
    CHECK(++count < COUNT_OF(pools));
  }
  CHECK(errno == ENOMEM && count != 0);
  run_calls(pools[count - 1]);
  while (count-- != 0) pthreadpool_destroy(pools[count]);
}

OWN_CASE(a_worker_reserves_no_more_address_space_than_its_stack) {
  const size_t before = measure_memory().mapped;
  const pthreadpool_t pool = pthreadpool_create(2);
  meet(pool, 0, NULL, NULL);
  pthreadpool_destroy(pool);
  /* glibc keeps some stacks for later threads. */
  CHECK(measure_memory().mapped - before < stack_size() + (1 << 20));
}

static void* exercise(void* pool) {
  run_calls(pool);
  for (int round = 0; round < 3; round++) run_naps(pool);
  meet(pool, 0, NULL, NULL);
  sleep_seconds(0.1);
  return NULL;
}

static void exercise_with_rival(const struct fixture* fixture) {
  on_two_threads(exercise, fixture->pool);
}

OWN_CASE(only_ordinary_system_calls_are_made) {
  /* clang-format off */
  static const int allowed[] = {
      /* The library's own. */
      SYS_futex, SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_setaffinity, SYS_getcpu,
      SYS_clock_gettime, SYS_getrusage, SYS_prctl, SYS_rt_sigprocmask,
      SYS_sched_getscheduler, SYS_sched_getparam, SYS_getpriority, SYS_openat, SYS_read, SYS_close,
      /* What glibc needs for memory and threads. Android's C library has its own ways. */
      SYS_brk, SYS_mmap, SYS_munmap, SYS_mprotect, SYS_madvise, SYS_getrandom, SYS_newfstatat,
      SYS_clone, SYS_clone3, SYS_rseq, SYS_set_robust_list, SYS_rt_sigaction, SYS_exit,
      /* The test's own. */
      SYS_clock_nanosleep,
  };
  /* clang-format on */
  enter_sandbox(allowed, COUNT_OF(allowed));
  pthreadpool_destroy(pthreadpool_create(0));
  on_each_pool(2, exercise_with_rival);
}

#include "seam.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support.h"

/* Relaxed throughout: an ordering here would hide one that the library lacks. */
#define LOAD(variable) __atomic_load_n(&(variable), __ATOMIC_RELAXED)
#define STORE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELAXED)
#define ADD(variable, value) __atomic_fetch_add(&(variable), value, __ATOMIC_RELAXED)

static struct {
  unsigned one_in;
  size_t opportunities, first_scheduled, scheduled, strikes;
} faults[FAULTS];
static uint64_t next_seed;
static struct holdings holdings;

uint64_t scramble(uint64_t bits) {
  for (int round = 0; round < 3; round++) bits = ((bits ^ bits >> 31) + 1) * 0x9e3779b97f4a7c15;
  return bits ^ bits >> 32;
}

static uint64_t draw(void) {
  static _Thread_local uint64_t state;
  if (state == 0) state = scramble(ADD(next_seed, 1));
  return scramble(state++);
}

void seed_faults(uint64_t seed) { STORE(next_seed, scramble(seed)); }

void set_odds(enum fault fault, unsigned one_in) { STORE(faults[fault].one_in, one_in); }

void schedule_fault(enum fault fault, size_t index, size_t count) {
  STORE(faults[fault].opportunities, 0);
  STORE(faults[fault].first_scheduled, index);
  STORE(faults[fault].scheduled, count);
}

size_t count_strikes(enum fault fault) { return LOAD(faults[fault].strikes); }

static bool is_scheduled(enum fault fault) {
  const size_t count = LOAD(faults[fault].scheduled), first = LOAD(faults[fault].first_scheduled);
  if (count == 0) return false;
  const size_t index = ADD(faults[fault].opportunities, 1);
  return index >= first && index - first < count;
}

static bool strikes(enum fault fault) {
  const unsigned one_in = LOAD(faults[fault].one_in);
  const bool does = is_scheduled(fault) || (one_in != 0 && draw() % one_in == 0);
  if (does) ADD(faults[fault].strikes, 1);
  return does;
}

struct holdings library_holdings(void) {
  return (struct holdings){LOAD(holdings.bytes), LOAD(holdings.threads),
                           LOAD(holdings.allocations)};
}

void expect_nothing_held(void) {
  const struct holdings left = library_holdings();
  CHECK_THAT(left.bytes == 0 && left.threads == 0, "%zu bytes and %zu threads are left", left.bytes,
             left.threads);
}

/* Lies just before each block. */
struct label {
  size_t bytes;
  void* start;
};

int seam_posix_memalign(void** block, size_t alignment, size_t bytes) {
  const size_t offset = alignment < sizeof(struct label) ? sizeof(struct label) : alignment;
  void* start;
  if (strikes(NO_MEMORY) || posix_memalign(&start, offset, offset + bytes) != 0) return ENOMEM;
  *block = (char*)start + offset;
  ((struct label*)*block)[-1] = (struct label){bytes, start};
  ADD(holdings.bytes, bytes);
  ADD(holdings.allocations, 1);
  return 0;
}

void* seam_malloc(size_t bytes) {
  void* block;
  return seam_posix_memalign(&block, 1, bytes) == 0 ? block : NULL;
}

void* seam_calloc(size_t count, size_t size) {
  void* block = seam_malloc(count * size);
  return block == NULL ? NULL : memset(block, 0, count * size);
}

void seam_free(void* block) {
  const struct label label = ((struct label*)block)[-1];
  ADD(holdings.bytes, -label.bytes);
  free(label.start);
}

void* seam_realloc(void* old, size_t bytes) {
  const size_t old_bytes = ((struct label*)old)[-1].bytes;
  void* block = seam_malloc(bytes);
  if (block == NULL) return NULL;
  memcpy(block, old, old_bytes < bytes ? old_bytes : bytes);
  seam_free(old);
  return block;
}

int seam_pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*main)(void*),
                        void* argument) {
  const int error =
      strikes(NO_THREAD) ? EAGAIN : pthread_create(thread, attributes, main, argument);
  if (error == 0) ADD(holdings.threads, 1);
  return error;
}

int seam_pthread_join(pthread_t thread, void** result) {
  ADD(holdings.threads, -1);
  return pthread_join(thread, result);
}

static void risk_preemption(void) {
  if (!strikes(PREEMPTION)) return;
  if (draw() % 8 == 0) {
    sleep_seconds(1e-6 * (double)(draw() % 300));
  } else {
    sched_yield();
  }
}

/* Far enough ahead that no jump back makes the time negative. */
static const int64_t BILLION = 1000000000, HEAD_START = INT64_C(1) << 50;
static int64_t clock_error, simulated_now, simulated_step;

void simulate_clock(int64_t step) {
  simulated_now = HEAD_START;
  simulated_step = step;
}

int64_t simulated_time(void) { return LOAD(simulated_now); }

void jump_clock(int64_t nanoseconds) { ADD(clock_error, nanoseconds); }

int seam_clock_gettime(clockid_t clock, struct timespec* time) {
  int64_t nanos;
  if (simulated_time() != 0) {
    nanos = ADD(simulated_now, simulated_step) + LOAD(clock_error);
  } else {
    risk_preemption();
    if (strikes(CLOCK_JUMP)) STORE(clock_error, (int64_t)draw() >> (14 + draw() % 40));
    CHECK(clock_gettime(clock, time) == 0);
    nanos = time->tv_sec * BILLION + time->tv_nsec + HEAD_START + LOAD(clock_error);
  }
  *time = (struct timespec){nanos / BILLION, nanos % BILLION};
  return 0;
}

static size_t sleepers;

size_t count_sleepers(void) { return LOAD(sleepers); }

long seam_syscall(long number, uint32_t* word, int operation, uint32_t value,
                  const struct timespec* timeout, uint32_t* other_word, uint32_t mask) {
  CHECK(number == SYS_futex);
  risk_preemption();
  const int command = operation & FUTEX_CMD_MASK;
  const bool waits = command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET;
  if (waits && strikes(SPURIOUS_WAKE_UP)) return 0;
  if (waits && strikes(INTERRUPTION)) return errno = EINTR, -1;
  const size_t is_sleeper = waits && timeout == NULL;
  ADD(sleepers, is_sleeper);
  const long result = syscall(number, word, operation, value, timeout, other_word, mask);
  ADD(sleepers, -is_sleeper);
  if (result != 0 && errno == ETIMEDOUT && simulated_step != 0) {
    ADD(simulated_now, timeout->tv_sec * BILLION + timeout->tv_nsec);
  }
  return result;
}

static const char* root = "";

void set_root(const char* folder) { root = folder; }

static int pretended_processors;

void pretend_unequal_processors(int count) { pretended_processors = count; }

int seam_sched_getaffinity(pid_t thread, size_t bytes, cpu_set_t* mask) {
  const int result = sched_getaffinity(thread, bytes, mask);
  for (int cpu = 0; CPU_COUNT(mask) < pretended_processors; cpu++) CPU_SET(cpu, mask);
  return result;
}

static int file_with(const char* text) {
  const int file = memfd_create("made up", MFD_CLOEXEC);
  CHECK(pwrite(file, text, strlen(text), 0) > 0);
  return file;
}

int seam_open(const char* path, int flags) {
  int cpu;
  if (pretended_processors != 0 && strstr(path, "/online")) return file_with("0-39");
  if (pretended_processors != 0 && strstr(path, "/cpu_capacity")) {
    CHECK(sscanf(path, "/sys/devices/system/cpu/cpu%d", &cpu) == 1);
    return file_with(cpu % 2 == 0 ? "341" : "1024");
  }
  char rooted[PATH_MAX];
  snprintf(rooted, sizeof rooted, "%s%s", root, path);
  return open(rooted, flags);
}

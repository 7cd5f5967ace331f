// program SCENE: an unchanged client, whose report and trace tests/observe.rs reads.
#include <dlfcn.h>
#include <link.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "cases.h"

extern "C" {
static void nap(void*, size_t) { sleep_seconds(0.03); }
static void in_parent(void*, size_t) {}
static void in_child_process(void*, size_t) {}

// Whoever holds the first item leaves all the others to be stolen.
static void lopsided(void* others, size_t item) {
  if (item != 0) return (void)increment(static_cast<size_t*>(others));
  await_count(static_cast<size_t*>(others), 7);
  sleep_seconds(0.2);
}

static void calls_without_pool(void*, size_t) {
  pthreadpool_parallelize_1d(nullptr, nap, nullptr, 1, 0);
}
}

namespace engine {
template <int N>
void Tile(void*, size_t, size_t, size_t, size_t) {
  sleep_seconds(N * 1e-3);
}
}  // namespace engine

static pthreadpool_t Use(pthreadpool_task_1d_t task, size_t threads = 2) {
  const pthreadpool_t pool = pthreadpool_create(threads);
  pthreadpool_parallelize_1d(pool, task, nullptr, 1, 0);
  return pool;
}

static void Loops() {
  pthread_setname_np(pthread_self(), "a\"b\\c\n\xff");
  const pthreadpool_t pool = pthreadpool_create(2);
  size_t others = 0;
  pthreadpool_parallelize_1d(pool, lopsided, &others, 8, 0);
  for (int call = 0; call < 3; call++) {
    pthreadpool_parallelize_2d_tile_2d(pool, engine::Tile<5>, nullptr, 6, 7, 8, 9, 0);
  }
  pthreadpool_parallelize_1d(nullptr, nap, nullptr, 1, 0);
  pthreadpool_destroy(pool);
  // These are alive at exit.
  for (int pools = 0; pools < 2; pools++) Use(do_nothing, 1);
}

static void Flood() {
  const pthreadpool_t pool = Use(do_nothing);
  for (int call = 1; call < 600000; call++) {
    pthreadpool_parallelize_1d(pool, do_nothing, nullptr, 1, 0);
  }
}

static void Fork() {
  const pthreadpool_t pool = Use(in_parent);
  for (const bool makes_call : {false, true}) {
    if (fork() == 0) {
      if (makes_call) pthreadpool_parallelize_1d(pool, in_child_process, nullptr, 1, 0);
      exit(0);
    }
    wait(nullptr);
  }
}

// Another thread holds the loader's list, and at times the environment.
static void ForkUnderLocks() {
  const pthreadpool_t pool = Use(in_parent);
  static size_t stage;
  const pthread_t holder = start_thread(
      [](void*) -> void* {
        const auto hold = [](dl_phdr_info*, size_t, void*) {
          increment(&stage);
          while (read_count(&stage) == 1) setenv("TZ", "UTC", 1);
          return 1;
        };
        return dl_iterate_phdr(hold, nullptr), nullptr;
      },
      nullptr);
  await_count(&stage, 1);
  const auto use = [](void* pool) {
    pthreadpool_parallelize_2d_tile_2d(pthreadpool_t(pool), engine::Tile<0>, nullptr, 1, 1, 1, 1,
                                       0);
    exit(0);
  };
  for (int child = 0; child < 8; child++) expect_exit(0, use, pool);
  increment(&stage);
  pthread_join(holder, nullptr);
}

// $COPY is the library in another file.
static void SecondCopy() {
  Use(in_parent);
  const auto loop =
      reinterpret_cast<void (*)(void*, pthreadpool_task_1d_t, void*, size_t, uint32_t)>(
          dlsym(dlopen(getenv("COPY"), RTLD_NOW), "pthreadpool_parallelize_1d"));
  loop(nullptr, do_nothing, nullptr, 1, 0);
}

// The child starts its program once this one has exited.
static void Orphan() {
  Use(in_parent);
  const std::string parent = "/proc/" + std::to_string(getpid());
  CHECK(system(("program=$(readlink " + parent + "/exe); (while [ -e " + parent +
                "/exe ]; do sleep 0.01; done; sleep 0.05; exec \"$program\" child) &")
                   .c_str()) == 0);
}

// With a copy of the environment from before the first pool, as Python's `os.environ` is.
static void Spawn() {
  std::vector<char*> variables;
  for (char** next = environ; *next != nullptr; next++) variables.push_back(*next);
  variables.push_back(nullptr);
  Use(in_parent);
  char name[] = "program", scene[] = "child", *const arguments[] = {name, scene, nullptr};
  pid_t child;
  CHECK(posix_spawn(&child, "/proc/self/exe", nullptr, nullptr, arguments, variables.data()) == 0);
  wait(nullptr);
}

// The trace's descriptor then stands for stdout.
static void ReuseDescriptors() {
  Use(in_parent);
  for (int descriptor = 3; descriptor < 20; descriptor++) dup2(STDOUT_FILENO, descriptor);
}

static void FailWrites() {
  Use(in_parent);
  int ends[2];
  const rlimit few_bytes = {10, 10};
  CHECK(pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], STDERR_FILENO) >= 0);
  CHECK(signal(SIGPIPE, SIG_DFL) != SIG_ERR && setrlimit(RLIMIT_FSIZE, &few_bytes) == 0);
}

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> scenes = {
      {"nothing", [] {}},
      {"pool", [] { pthreadpool_create(3); }},
      {"child", [] { Use(in_child_process); }},
      {"nested", [] { Use(calls_without_pool); }},
      {"loops", Loops},
      {"flood", Flood},
      {"fork", Fork},
      {"fork_under_locks", ForkUnderLocks},
      {"second_copy", SecondCopy},
      {"orphan", Orphan},
      {"spawn", Spawn},
      {"reuse", ReuseDescriptors},
      {"fail_writes", FailWrites},
  };
  CHECK(argc == 2);
  start_time_limit();
  scenes.at(argv[1])();
}

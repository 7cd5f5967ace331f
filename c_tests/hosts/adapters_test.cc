// The adapters on the real OpenMP, oneTBB and Eigen. This on_each_pool stands in for the suite's.
#include <oneapi/tbb/parallel_for.h>
#include <pthreadpool/eigen.h>
#include <pthreadpool/openmp.h>
#include <pthreadpool/tbb.h>

#include <functional>
#include <set>
#include <unsupported/Eigen/CXX11/ThreadPool>

#include "cases.h"
#include "process.h"

namespace {

constexpr int kThreads = 4;

// Above the processors, if need be.
struct TbbThreads : tbb::global_control {
  explicit TbbThreads(size_t threads = kThreads)
      : global_control(max_allowed_parallelism, threads) {}
};

void Use(const char* name, pthreadpool_t pool, bool is_hosted, void (*check)(const fixture*)) {
  CHECK_THAT(pthreadpool_get_threads_count(pool) == kThreads, "%s", name);
  const fixture fixture = {name, pool, kThreads, nullptr, is_hosted, false};
  check(&fixture);
  pthreadpool_destroy(pool);
}

// Every thread that takes part has an index at the host, and none is ours.
void ExpectHostsThreads(pthreadpool_t pool, std::function<int()> index_at_host,
                        const std::set<int>& expected) {
  struct Census {
    std::function<int()> index_at_host;
    int indices[kThreads];
  } census = {index_at_host, {}};
  const auto note = [](void* argument, size_t thread) {
    Census& census = *static_cast<Census*>(argument);
    census.indices[thread] = census.index_at_host();
  };
  CHECK(pthreadpool_get_threads_count(pool) == kThreads);
  meet(pool, 0, note, &census);
  CHECK(std::set<int>(census.indices, census.indices + kThreads) == expected);
  run_calls(pool);
  run_naps(pool);
  CHECK(count_workers().workers == 0);
  pthreadpool_destroy(pool);
}

// Calls whose ids index plain scratch memory, as XNNPACK's do.
struct Scratch {
  void Call(pthreadpool_t pool, size_t items) {
    struct Loop {
      Scratch& scratch;
      size_t done;
    } loop = {*this, 0};
    const auto item = [](void* argument, size_t thread, size_t) {
      Loop& loop = *static_cast<Loop*>(argument);
      CHECK(increment(&loop.scratch.holders[thread]) == 1);
      spin_seconds(5e-6);
      __atomic_store_n(&loop.scratch.holders[thread], 0, __ATOMIC_SEQ_CST);
      increment(&loop.done);
    };
    pthreadpool_parallelize_1d_with_thread(pool, item, &loop, items, 0);
    CHECK(loop.done == items);
  }

  size_t holders[kThreads] = {};
};

void CallFromManyTbbTasks(pthreadpool_t pool) {
  Scratch scratch;
  tbb::parallel_for(0, 40, [&](int) {
    tbb::parallel_for(0, 50, [&](int task) { scratch.Call(pool, 2 + task % 9); });
  });
  CHECK(count_workers().workers == 0);
  pthreadpool_destroy(pool);
}

}  // namespace

void on_each_pool(size_t, void (*check)(const fixture*)) {
  omp_set_num_threads(kThreads);
  Use("OpenMP", pthreadpool_create_on_openmp(), true, check);
  const TbbThreads limit;
  tbb::task_arena arena(kThreads);
  Use("oneTBB", pthreadpool_create_on_tbb(arena), false, check);
  Eigen::ThreadPool eigen(kThreads - 1);
  Use("Eigen", pthreadpool_create_on_eigen(eigen, kThreads), false, check);
}

OWN_CASE(the_openmp_adapter_uses_the_programs_team) {
  omp_set_num_threads(kThreads);
  ExpectHostsThreads(pthreadpool_create_on_openmp(), omp_get_thread_num, {0, 1, 2, 3});
}

OWN_CASE(the_openmp_adapter_never_shrinks_the_team) {
  omp_set_num_threads(kThreads);
  const pthreadpool_t pool = pthreadpool_create_on_openmp();
  pthreadpool_set_threads_count(pool, 2);
  meet(
      pool, 0, [](void*, size_t) { CHECK(omp_get_num_threads() == kThreads); }, nullptr);
  pthreadpool_destroy(pool);
}

OWN_CASE(the_openmp_adapter_works_inside_a_region_and_on_a_smaller_team) {
  omp_set_num_threads(kThreads);
  const pthreadpool_t pool = pthreadpool_create_on_openmp();
  Scratch scratch;
  for (const int team : {kThreads, 2, 1}) {
    omp_set_num_threads(team);
    run_calls(pool);
#pragma omp parallel for
    for (int task = 0; task < 200; task++) scratch.Call(pool, 2 + task % 9);
  }
  CHECK(count_workers().workers == 0);
  pthreadpool_destroy(pool);
}

OWN_CASE(the_tbb_adapter_uses_the_arenas_threads) {
  const TbbThreads limit;
  tbb::task_arena arena(kThreads);
  const auto index = tbb::this_task_arena::current_thread_index;
  arena.execute([&] {
    ExpectHostsThreads(pthreadpool_create_on_tbb(arena), index, {0, 1, 2, 3});
    ExpectHostsThreads(pthreadpool_create_on_tbb(), index, {0, 1, 2, 3});
  });
}

OWN_CASE(the_tbb_adapter_keeps_to_the_arenas_and_the_global_limit) {
  const auto count = [](int slots, size_t limit) {
    const TbbThreads threads(limit);
    tbb::task_arena arena(slots);
    const pthreadpool_t pool = pthreadpool_create_on_tbb(arena);
    const size_t count = pthreadpool_get_threads_count(pool);
    pthreadpool_destroy(pool);
    return count;
  };
  CHECK(count(1, 8) == 1 && count(3, 8) == 3 && count(8, 1) == 1 && count(8, 2) == 2);
}

OWN_CASE(the_tbb_adapter_brings_no_thread_where_tbb_has_only_one) {
  const TbbThreads limit;
  tbb::task_arena wide(kThreads), narrow(1);
  const auto expect_caller_alone = [](pthreadpool_t pool) {
    const pthread_t caller = pthread_self();
    const auto nap = [=](size_t) {
      CHECK(pthread_equal(pthread_self(), caller));
      sleep_seconds(5e-3);
    };
    CHECK(pthreadpool_get_threads_count(pool) == kThreads);
    pthreadpool_parallelize_1d(pool, nap, 20);
    pthreadpool_destroy(pool);
  };
  const pthreadpool_t attached = wide.execute([] { return pthreadpool_create_on_tbb(); });
  narrow.execute([&] { expect_caller_alone(attached); });
  const pthreadpool_t pool = pthreadpool_create_on_tbb(wide);
  const TbbThreads later_limit(1);
  expect_caller_alone(pool);
}

OWN_CASE(many_tbb_tasks_may_call_one_pool) {
  const TbbThreads limit;
  tbb::task_arena(kThreads).execute([] { CallFromManyTbbTasks(pthreadpool_create_on_tbb()); });
}

// Its wait runs other tasks, which call the pool that the waiter holds.
OWN_CASE(many_tbb_tasks_may_call_a_pool_on_tbbs_blocking_loop) {
  const auto loop = [](void*, size_t count, void (*task)(void*, size_t), void* context) {
    tbb::parallel_for(size_t{0}, count, [=](size_t index) { task(context, index); });
  };
  const TbbThreads limit;
  tbb::task_arena(kThreads).execute(
      [&] { CallFromManyTbbTasks(pthreadpool_create_hosted(loop, nullptr, kThreads)); });
}

OWN_CASE(the_eigen_adapter_uses_the_hosts_threads) {
  Eigen::ThreadPool eigen(kThreads - 1);
  Eigen::ThreadPoolInterface& host = eigen;
  const auto index = [&] { return host.CurrentThreadId(); };
  ExpectHostsThreads(pthreadpool_create_on_eigen(host, 100), index, {-1, 0, 1, 2});
}

OWN_CASE(many_eigen_tasks_may_call_one_pool) {
  Eigen::ThreadPool host(kThreads);
  const pthreadpool_t pool = pthreadpool_create_on_eigen(host, kThreads);
  Scratch scratch;
  // More than its queues hold, so that it runs some inside Schedule, ours among them.
  const size_t tasks = 6000;
  size_t done = 0;
  for (size_t task = 0; task < tasks; task++) {
    host.Schedule([&, task] { scratch.Call(pool, 2 + task % 9), increment(&done); });
  }
  await_count(&done, tasks);
  CHECK(count_workers().workers == 0);
  pthreadpool_destroy(pool);
}

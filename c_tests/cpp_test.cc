// The C++ overloads, PthreadpoolExecutor, and exceptions.
#include <atomic>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <vector>

#include "cases.h"

namespace {

// Adds up a hash of the elements that each task call covers, so the total does not depend on how
// they were cut up. The task gets `Rank` starts, then the sizes of the last dimensions.
template <size_t Rank>
struct Checksum {
  mutable std::atomic<size_t> total{0};

  template <class... Index>
  void operator()(Index... index) const {
    const size_t arguments[] = {index...}, tiled = sizeof...(Index) - Rank;
    size_t product = 1;
    for (size_t d = 0; d < Rank; d++) {
      const size_t size = d + tiled < Rank ? 1 : arguments[d + tiled];
      size_t sum = 0;
      for (size_t i = arguments[d]; i < arguments[d] + size; i++) sum += (i + d + 1) * (i + d + 1);
      product *= sum;
    }
    total += product;
  }
};

template <size_t Rank, class... Number>
size_t Expected(Number... ranges_then_tiles) {
  const int ranges[] = {ranges_then_tiles...};
  size_t product = 1;
  for (size_t d = 0; d < Rank; d++) {
    size_t sum = 0;
    for (size_t i = 0; i < static_cast<size_t>(ranges[d]); i++) sum += (i + d + 1) * (i + d + 1);
    product *= sum;
  }
  return product;
}

#define CHECK_OVERLOAD(loop, rank, ...)                                              \
  {                                                                                  \
    const Checksum<rank> checksum{};                                                 \
    pthreadpool_parallelize_##loop(fixture->pool, checksum, __VA_ARGS__);            \
    pthreadpool_parallelize_##loop(fixture->pool, checksum, __VA_ARGS__,             \
                                   PTHREADPOOL_FLAG_DISABLE_DENORMALS);              \
    CHECK_THAT(checksum.total == 2 * Expected<rank>(__VA_ARGS__), "%s on %s", #loop, \
               fixture->name);                                                       \
  }

void CheckOverloads(const fixture* fixture) {
  CHECK_OVERLOAD(1d, 1, 13)
  CHECK_OVERLOAD(1d_tile_1d, 1, 13, 4)
  CHECK_OVERLOAD(1d_tile_1d_dynamic, 1, 13, 4)
  CHECK_OVERLOAD(2d, 2, 7, 13)
  CHECK_OVERLOAD(2d_tile_1d, 2, 7, 13, 4)
  CHECK_OVERLOAD(2d_tile_1d_dynamic, 2, 7, 13, 4)
  CHECK_OVERLOAD(2d_tile_2d, 2, 7, 13, 3, 4)
  CHECK_OVERLOAD(2d_tile_2d_dynamic, 2, 7, 13, 3, 4)
  CHECK_OVERLOAD(3d, 3, 5, 7, 13)
  CHECK_OVERLOAD(3d_tile_1d, 3, 5, 7, 13, 4)
  CHECK_OVERLOAD(3d_tile_2d, 3, 5, 7, 13, 3, 4)
  CHECK_OVERLOAD(3d_tile_2d_dynamic, 3, 5, 7, 13, 3, 4)
  CHECK_OVERLOAD(4d, 4, 4, 5, 7, 13)
  CHECK_OVERLOAD(4d_tile_1d, 4, 4, 5, 7, 13, 4)
  CHECK_OVERLOAD(4d_tile_2d, 4, 4, 5, 7, 13, 3, 4)
#ifndef UPSTREAM_HEADER  // Where this overload does not compile.
  CHECK_OVERLOAD(4d_tile_2d_dynamic, 4, 4, 5, 7, 13, 3, 4)
#endif
  CHECK_OVERLOAD(5d, 5, 3, 4, 5, 7, 13)
  CHECK_OVERLOAD(5d_tile_1d, 5, 3, 4, 5, 7, 13, 4)
  CHECK_OVERLOAD(5d_tile_2d, 5, 3, 4, 5, 7, 13, 3, 4)
  CHECK_OVERLOAD(6d, 6, 2, 3, 4, 5, 7, 13)
  CHECK_OVERLOAD(6d_tile_1d, 6, 2, 3, 4, 5, 7, 13, 4)
  CHECK_OVERLOAD(6d_tile_2d, 6, 2, 3, 4, 5, 7, 13, 3, 4)
}

// Starts a thread for each task.
class ThreadExecutor : public PthreadpoolExecutor {
 public:
  ~ThreadExecutor() override {
    for (std::thread& thread : threads_) thread.join();
  }
  bool runs_inline = false, throws = false;
  int NumThreads() override { return 2; }
  void Schedule(void* context, TaskFunction task) override {
    const std::lock_guard<std::mutex> hold(lock_);
    if (runs_inline) task(context);
    if (throws) throw std::runtime_error("from the host");
    threads_.emplace_back(task, context);
  }

 private:
  std::mutex lock_;
  std::vector<std::thread> threads_;
};

template <class Loop>
void ExpectThrow(const Loop& loop) {
  try {
    loop();
  } catch (const std::runtime_error&) {
    return;
  }
  CHECK_THAT(false, "no exception arrived");
}

// The caller throws while a helper is inside an item, with `items` far too many to run.
void ThrowBesideHelper(const fixture* fixture, size_t items, size_t cheap_calls) {
  const std::thread::id caller = std::this_thread::get_id();
  size_t entered = 0, left = 0;
  bool armed = false;
  const auto task = [&](size_t) {
    if (!armed) return;
    if (std::this_thread::get_id() == caller) {
      await_count(&entered, fixture->threads > 1);
      throw std::runtime_error("from a task");
    }
    increment(&entered);
    sleep_seconds(0.1);
    increment(&left);
  };
  for (size_t i = 0; i < cheap_calls; i++) pthreadpool_parallelize_1d(fixture->pool, task, items);
  armed = true;
  ExpectThrow([&] { pthreadpool_parallelize_1d(fixture->pool, task, items); });
  CHECK(read_count(&left) == read_count(&entered) && entered < items - 1);
  meet(fixture->pool, 0, nullptr, nullptr);
}

void CheckExceptions(const fixture* fixture) {
  if (fixture->is_hosted || fixture->caller_waits) return;
  ThrowBesideHelper(fixture, 100000, 0);
  ThrowBesideHelper(fixture, SIZE_MAX, 0);
  ThrowBesideHelper(fixture, 100, LEARNING_CALLS);

  // Calls that the pool has learnt to run inline, and a call of one item.
  const std::thread::id caller = std::this_thread::get_id();
  for (size_t round = 0; round <= 2 * LEARNING_CALLS; round++) {
    const auto task = [&](size_t, size_t) {
      if (round > LEARNING_CALLS && std::this_thread::get_id() == caller)
        throw std::runtime_error("inline");
    };
    try {
      pthreadpool_parallelize_1d_tile_1d(fixture->pool, task, 3, 1);
    } catch (const std::runtime_error&) {
    }
    try {
      pthreadpool_parallelize_1d_tile_1d_dynamic(fixture->pool, task, 3, 1);
    } catch (const std::runtime_error&) {
    }
  }
  const auto single = [](size_t) { throw std::runtime_error("single"); };
  ExpectThrow([&] {
    pthreadpool_parallelize_1d(fixture->pool, single, 1, PTHREADPOOL_FLAG_DISABLE_DENORMALS);
  });
  volatile float denormal = 1e-40f;
  CHECK(denormal * 2 != 0);
  meet(fixture->pool, 0, nullptr, nullptr);
}

void CheckInnerExceptions(const fixture* fixture) {
  if (fixture->is_hosted || fixture->caller_waits) return;
  const std::thread::id caller = std::this_thread::get_id();
  const pthreadpool_t second = pthreadpool_create(2);
  for (const pthreadpool_t inner : {fixture->pool, second}) {
    size_t thrown = 0;
    // Helpers wait, so that the caller is sure to get an item of each loop.
    const auto throw_on_caller = [&](size_t) {
      if (std::this_thread::get_id() != caller) return await_count(&thrown, 1);
      increment(&thrown);
      throw std::runtime_error("from an inner loop");
    };
    const auto descend = [&](size_t) {
      if (std::this_thread::get_id() != caller) return await_count(&thrown, 1);
      pthreadpool_parallelize_1d(inner, throw_on_caller, 20);
    };
    ExpectThrow([&] { pthreadpool_parallelize_1d(fixture->pool, descend, 20); });
    meet(fixture->pool, 0, nullptr, nullptr);
    meet(inner, 0, nullptr, nullptr);
  }
  pthreadpool_destroy(second);
}

}  // namespace

COMMON_CASE(every_overload_calls_its_functor) { on_each_pool(0, CheckOverloads); }

COMMON_CASE(an_executor_class_lends_its_threads) {
  ThreadExecutor executor;
  const pthreadpool_t pool = pthreadpool_create_v2(&executor, executor.GetContext(), 8);
  CHECK(pthreadpool_get_threads_count(pool) == 3);
  meet(pool, 0, nullptr, nullptr);
  pthreadpool_destroy(pool);
}

OWN_CASE(an_executor_that_threw_is_asked_again) {
  ThreadExecutor executor;
  const pthreadpool_t pool = pthreadpool_create_v2(&executor, executor.GetContext(), 2);
  executor.throws = executor.runs_inline = true;
  for (int i = 0; i < 5; i++) ExpectThrow([&] { meet(pool, 0, nullptr, nullptr); });
  executor.runs_inline = false;
  ExpectThrow([&] { meet(pool, 0, nullptr, nullptr); });
  executor.throws = false;
  meet(pool, 0, nullptr, nullptr);
  pthreadpool_destroy(pool);
}

// A helper's first claim is more rows than it could run within the time limit.
OWN_CASE(an_exception_skips_the_rest_of_a_helpers_claim) {
  const std::thread::id caller = std::this_thread::get_id();
  for (const size_t rows : {size_t{1} << 30, SIZE_MAX}) {
    const pthreadpool_t pool = pthreadpool_create(2);
    size_t helped = 0;
    const auto task = [&](size_t, size_t, size_t) {
      if (std::this_thread::get_id() == caller) {
        await_count(&helped, has_second_processor());
        throw std::runtime_error("from a task");
      }
      increment(&helped);
      sleep_seconds(1e-3);
    };
    ExpectThrow([&] { pthreadpool_parallelize_2d_tile_1d_dynamic(pool, task, rows, 4, 4); });
    pthreadpool_destroy(pool);
  }
}

OWN_CASE(an_exception_reaches_the_caller_after_the_helpers_have_left) {
  on_each_pool(0, CheckExceptions);
}

OWN_CASE(an_exception_leaves_a_nested_loop_and_a_second_pool) {
  on_each_pool(0, CheckInnerExceptions);
}

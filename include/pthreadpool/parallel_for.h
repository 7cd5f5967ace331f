// The loops that ONNX Runtime's kernels are written against, for a runtime that adopts this pool.
//
// A libpthreadpool::ThreadPool* is a pthreadpool_t: one with own threads, one on a host, or NULL.
// On each, a total below 1 means no call, and the first exception from any thread reaches the
// caller, after the calls that have begun. Calls must not wait for each other. Loops from several
// threads take turns, small ones too.

#ifndef PTHREADPOOL_PARALLEL_FOR_H_
#define PTHREADPOOL_PARALLEL_FOR_H_

#include <atomic>
#include <cstddef>
#include <exception>
#include <type_traits>
#include <utility>

#include "../pthreadpool_ext.h"

// Keeps the loop without a pool free of the other's frame.
#if defined(_MSC_VER)
#define PTHREADPOOL_OUT_OF_LINE __declspec(noinline)
#else
#define PTHREADPOOL_OUT_OF_LINE __attribute__((noinline))
// Kernels take their indices as int or size_t too, which a std::function converts silently.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#endif

namespace libpthreadpool {

using ThreadPool = ::pthreadpool;

// What one unit of a loop takes. Being right within a factor of a few is enough.
struct TensorOpCost {
  double bytes_loaded;
  double bytes_stored;
  double compute_cycles;
};

namespace detail {

inline uint64_t Nanoseconds(std::ptrdiff_t total, const TensorOpCost& cost) {
  // About what a 3 GHz core gets from its second-level cache.
  const double bytes_per_cycle = 8, cycles_per_nanosecond = 3, longest = 1e18;
  const double unit =
      (cost.bytes_loaded + cost.bytes_stored) / bytes_per_cycle + cost.compute_cycles;
  const double guess = static_cast<double>(total) * unit / cycles_per_nanosecond;
  // A cost that is not a number counts as high.
  return static_cast<uint64_t>(guess < 0 ? 0 : guess < longest ? guess : longest);
}

// The context of a loop. It keeps exceptions out of the pool's threads and the host's.
template <class Function, class... Index>
class Body {
  template <class Plain, class = decltype(std::declval<const Plain&>()(Index()...))>
  static std::is_trivially_copy_constructible<Plain> CopiesAlike(int);
  template <class Plain>
  static std::false_type CopiesAlike(...);

 public:
  // A function whose address the pool has must fetch its captures again after each store that might
  // change them, even in the loop without a pool. So the pool gets a copy, and each call another.
  using Plain = typename std::decay<Function>::type;
  using Stored =
      typename std::conditional<decltype(CopiesAlike<Plain>(0))::value && sizeof(Plain) <= 256,
                                Plain, Function&>::type;

  PTHREADPOOL_OUT_OF_LINE static void ShareRanges(pthreadpool_t pool, std::ptrdiff_t total,
                                                  uint64_t nanoseconds, Stored function) {
    Body body(function);
    const auto task = [](void* self, size_t first, size_t size) {
      static_cast<Body*>(self)->Run(static_cast<std::ptrdiff_t>(first),
                                    static_cast<std::ptrdiff_t>(first + size));
    };
    pthreadpool_parallelize_1d_tile_1d_dynamic_with_cost(
        pool, task, &body, static_cast<size_t>(total), 1, nanoseconds, 0);
    if (body.error_) std::rethrow_exception(body.error_);
  }

  PTHREADPOOL_OUT_OF_LINE static void ShareIndices(pthreadpool_t pool, std::ptrdiff_t total,
                                                   Stored function) {
    Body body(function);
    const pthreadpool_task_1d_t task = [](void* self, size_t index) {
      static_cast<Body*>(self)->Run(static_cast<std::ptrdiff_t>(index));
    };
    pthreadpool_parallelize_1d(pool, task, &body, static_cast<size_t>(total), 0);
    if (body.error_) std::rethrow_exception(body.error_);
  }

 private:
  explicit Body(Stored& function) : function_(function) {}

  void Run(Index... index) {
    Stored function = function_;
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    // Relaxed: the flag only picks the one writer, and the loop's end publishes the error.
    if (failed_.load(std::memory_order_relaxed)) return;
    try {
      function(index...);
    } catch (...) {
      if (!failed_.exchange(true, std::memory_order_relaxed)) error_ = std::current_exception();
    }
#else
    function(index...);
#endif
  }

  Stored function_;
  std::atomic<bool> failed_{false};
  std::exception_ptr error_;
};

}  // namespace detail
}  // namespace libpthreadpool

// Completes the type that a pthreadpool_t points to, with static members only.
struct pthreadpool {
  pthreadpool() = delete;
  ~pthreadpool() = delete;

  // The half-open range of one batch.
  struct WorkInfo {
    std::ptrdiff_t start;
    std::ptrdiff_t end;
  };

  static int DegreeOfParallelism(const pthreadpool* pool) {
    return pool ? static_cast<int>(pthreadpool_get_threads_count(const_cast<pthreadpool*>(pool)))
                : 1;
  }

  static bool ShouldParallelize(const pthreadpool* pool) { return DegreeOfParallelism(pool) > 1; }

  // Calls function(first, last) for ranges that cover [0, total): just once if there is no pool, or
  // the work is too small to share. The cost decides that only until the pool has timed the loop.
  template <class Function>
  static void TryParallelFor(pthreadpool* pool, std::ptrdiff_t total,
                             const libpthreadpool::TensorOpCost& cost_per_unit,
                             Function&& function) {
    if (total < 1) return;
    if (pool == nullptr) return static_cast<void>(function(std::ptrdiff_t{0}, total));
    const uint64_t guess = libpthreadpool::detail::Nanoseconds(total, cost_per_unit);
    libpthreadpool::detail::Body<Function, std::ptrdiff_t, std::ptrdiff_t>::ShareRanges(
        pool, total, guess, function);
  }

  template <class Function>
  static void TryParallelFor(pthreadpool* pool, std::ptrdiff_t total, double cycles_per_unit,
                             Function&& function) {
    TryParallelFor(pool, total, libpthreadpool::TensorOpCost{0, 0, cycles_per_unit}, function);
  }

  // Calls function(index) for each index of [0, total).
  template <class Function>
  static void TrySimpleParallelFor(pthreadpool* pool, std::ptrdiff_t total, Function&& function) {
    if (pool == nullptr || total < 1) {
      for (std::ptrdiff_t index = 0; index < total; index++) function(index);
      return;
    }
    libpthreadpool::detail::Body<Function, std::ptrdiff_t>::ShareIndices(pool, total, function);
  }

  // The same in at most `batches` ranges, each run in order on one thread. Below 1 means one for
  // each thread.
  template <class Function>
  static void TryBatchParallelFor(pthreadpool* pool, std::ptrdiff_t total, Function&& function,
                                  std::ptrdiff_t batches) {
    if (batches < 1 || pool == nullptr) batches = DegreeOfParallelism(pool);
    if (batches > total) batches = total;
    TrySimpleParallelFor(pool, batches, [&](std::ptrdiff_t batch) {
      const WorkInfo work = PartitionWork(batch, batches, total);
      for (std::ptrdiff_t index = work.start; index < work.end; index++) function(index);
    });
  }

  // Batches differ by at most one unit, and the larger come first.
  static WorkInfo PartitionWork(std::ptrdiff_t batch, std::ptrdiff_t batches,
                                std::ptrdiff_t total) {
    const std::ptrdiff_t size = total / batches, larger = total % batches;
    const std::ptrdiff_t start = batch * size + (batch < larger ? batch : larger);
    return {start, start + size + (batch < larger)};
  }
};

#undef PTHREADPOOL_OUT_OF_LINE
#if !defined(_MSC_VER)
#pragma GCC diagnostic pop
#endif

#endif  // PTHREADPOOL_PARALLEL_FOR_H_

// A pool on the threads of a oneTBB arena.

#ifndef PTHREADPOOL_TBB_H_
#define PTHREADPOOL_TBB_H_

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include "../pthreadpool.h"

namespace libpthreadpool {
namespace detail {

// A NULL arena means that of the calling thread.
inline pthreadpool_t CreateOnTbb(tbb::task_arena* arena) {
  pthreadpool_executor executor;
  executor.num_threads = [](void* host) {
    const auto arena = static_cast<tbb::task_arena*>(host);
    const int slots = arena ? arena->max_concurrency() : tbb::this_task_arena::max_concurrency();
    return slots - 1;  // TBB counts the caller.
  };
  executor.schedule = [](void* host, void* context, void (*task)(void*)) {
    const auto arena = static_cast<tbb::task_arena*>(host);
    const auto run = [=] { task(context); };
    arena ? arena->enqueue(run) : tbb::this_task_arena::enqueue(run);
  };
  // To run an enqueued task, TBB would start a thread even beyond this limit.
  const size_t limit =
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return pthreadpool_create_v2(&executor, arena, limit);
}

}  // namespace detail
}  // namespace libpthreadpool

// The count is the arena's concurrency. The arena must outlive the pool.
inline pthreadpool_t pthreadpool_create_on_tbb(tbb::task_arena& arena) {
  return libpthreadpool::detail::CreateOnTbb(&arena);
}

// Each loop runs in the arena of the thread that calls it, as tbb::parallel_for would.
inline pthreadpool_t pthreadpool_create_on_tbb() {
  return libpthreadpool::detail::CreateOnTbb(nullptr);
}

#endif  // PTHREADPOOL_TBB_H_

// A pool on the threads of a oneTBB arena.

#ifndef PTHREADPOOL_TBB_H_
#define PTHREADPOOL_TBB_H_

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include "../pthreadpool.h"

namespace libpthreadpool {
namespace detail {

// To run an enqueued task, TBB starts a thread even beyond this limit, or an arena's one slot.
inline size_t TbbLimit() {
  return tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
}

// A NULL arena means that of the calling thread.
inline int TbbSlots(void* arena) {
  return arena ? static_cast<tbb::task_arena*>(arena)->max_concurrency()
               : tbb::this_task_arena::max_concurrency();
}

inline pthreadpool_t CreateOnTbb(tbb::task_arena* host) {
  pthreadpool_executor executor;
  // TBB counts the caller.
  executor.num_threads = [](void* arena) { return TbbSlots(arena) - 1; };
  executor.schedule = [](void* arena, void* context, void (*task)(void*)) {
    const auto run = [=] { task(context); };
    // Run here, the task only tells the pool that no thread comes.
    if (TbbSlots(arena) < 2 || TbbLimit() < 2) return run();
    arena ? static_cast<tbb::task_arena*>(arena)->enqueue(run) : tbb::this_task_arena::enqueue(run);
  };
  return pthreadpool_create_v2(&executor, host, TbbLimit());
}

}  // namespace detail
}  // namespace libpthreadpool

// The count is the arena's concurrency. The arena must outlive the pool.
inline pthreadpool_t pthreadpool_create_on_tbb(tbb::task_arena& arena) {
  return libpthreadpool::detail::CreateOnTbb(&arena);
}

// Borrows from the arena that the calling thread is in whenever a loop needs more threads.
inline pthreadpool_t pthreadpool_create_on_tbb() {
  return libpthreadpool::detail::CreateOnTbb(nullptr);
}

#endif  // PTHREADPOOL_TBB_H_

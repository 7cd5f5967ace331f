// oneTBB's parallel_for with its default partitioner. It uses at most one thread for each
// processor.
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "advice.h"
#include "support.h"

struct Peer {
  Peer(size_t count, Advice) { CHECK(size_t(tbb::this_task_arena::max_concurrency()) <= count); }

  template <class Body>
  void Run(size_t count, const Body& body) {
    tbb::parallel_for(tbb::blocked_range<size_t>(0, count), [&](const auto& items) {
      body(tbb::this_task_arena::current_thread_index(), items.begin(), items.end());
    });
  }
};

#include "adapter.h"

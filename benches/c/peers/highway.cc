// Highway's pool, which spins where it may and else blocks. Its tasks should be loops, so even
// items make one task for each thread.
#include <hwy/contrib/thread_pool/thread_pool.h>

#include "advice.h"

struct Peer {
  Peer(size_t count, Advice advice) : pool(count - 1), is_uneven(advice.is_uneven) {
    if (advice.may_spin) pool.SetWaitMode(hwy::PoolWaitMode::kSpin);
  }

  template <class Body>
  void Run(size_t count, const Body& body) {
    const size_t parts = is_uneven ? count : HWY_MIN(count, pool.NumWorkers());
    pool.Run(0, parts,
             [&](uint64_t part, size_t thread) { RunPart(count, parts, part, thread, body); });
  }

  hwy::ThreadPool pool;
  bool is_uneven;
};

#include "adapter.h"

// ForkUnion's flat pool: slices, or dynamic tasks for uneven items. It never sleeps: it spins with
// the processor's hint where it may, and else with its default, a yield.
#include <forkunion.hpp>
#include <variant>

#include "advice.h"
#include "support.h"

namespace fu = ashvardanian::forkunion;

struct Peer {
  Peer(size_t count, Advice advice) : is_uneven(advice.is_uneven) {
    if (advice.may_spin) pools.emplace<1>();
    CHECK(std::visit([=](auto& pool) { return pool.try_spawn(count); }, pools));
  }

  template <class Body>
  void Run(size_t count, const Body& body) {
    const auto slice = [&](auto at, size_t size) noexcept {
      body(at.thread, at.task, at.task + size);
    };
    const auto run = [&](auto& pool) {
      if (is_uneven) {
        pool.for_n_dynamic(count, [&](auto at) noexcept { slice(at, 1); });
      } else {
        pool.for_slices(count, slice);
      }
    };
    std::visit(run, pools);
  }

  std::variant<fu::flat_pool_t, fu::flat_pool<std::allocator<std::thread>, fu::preferred_yield_t>>
      pools;
  bool is_uneven;
};

#include "adapter.h"

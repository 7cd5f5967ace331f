// Reports the count and runs every loop on the caller: what XNNPACK's tiles for that count cost.
#include "advice.h"

struct Peer {
  Peer(size_t, Advice) {}

  template <class Body>
  void Run(size_t count, const Body& body) {
    body(0, 0, count);
  }
};

#include "adapter.h"

// What a peer's user would know of the workload, and its documentation asks about.
#ifndef ADVICE_H_
#define ADVICE_H_

#include <cstdlib>

struct Advice {
  // Items differ in cost.
  bool is_uneven = std::getenv("PEER_UNEVEN") != nullptr;
  // Each thread has a processor to itself, and calls follow each other closely.
  bool may_spin = std::getenv("PEER_MAY_SPIN") != nullptr;
};

// Part `index` of `parts` equal ones.
template <class Body>
static void RunPart(size_t count, size_t parts, size_t index, size_t thread, const Body& body) {
  const size_t first = count * index / parts, last = count * (index + 1) / parts;
  if (first != last) body(thread, first, last);
}

#endif

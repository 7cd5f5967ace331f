// GCC's OpenMP: the static schedule, or the dynamic one for uneven items.
#include <omp.h>

#include "advice.h"

struct Peer {
  Peer(size_t count, Advice advice) : threads(count), is_uneven(advice.is_uneven) {}

  template <class Body>
  void Run(size_t count, const Body& body) {
    if (is_uneven) {
#pragma omp parallel for schedule(dynamic) num_threads(threads)
      for (size_t item = 0; item < count; item++) body(omp_get_thread_num(), item, item + 1);
    } else {
#pragma omp parallel num_threads(threads)
      RunPart(count, omp_get_num_threads(), omp_get_thread_num(), omp_get_thread_num(), body);
    }
  }

  int threads;
  bool is_uneven;
};

#include "adapter.h"

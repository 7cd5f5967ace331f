// Gives each XNNPACK operator its own number of threads. XNNPACK builds its own flags, so in place
// of PTHREADPOOL_FLAG_MAX_THREADS this sets the pool's count, which starts and stops no thread.
#include <pthreadpool.h>

#include <cstdio>
#include <deque>

#include "convolution.h"

std::vector<float> RunNetwork(pthreadpool_t pool, const std::vector<size_t>& threads) {
  const ImageShape shape = {40, 64};
  const std::vector<float> weights = MadeUpWeights(shape.channels, 0);
  std::vector<float> input = MadeUpValues(shape.elements(), 1, 0), output(input.size());
  // XNNPACK sizes scratch memory by the count, so operators are made while that is at its highest.
  std::deque<Convolution> layers;
  for (size_t i = 0; i < threads.size(); i++) layers.emplace_back(shape, weights.data(), pool);
  for (size_t i = 0; i < threads.size(); i++) {
    pthreadpool_set_threads_count(pool, threads[i]);
    layers[i].Run(input.data(), output.data());
    input.swap(output);
  }
  pthreadpool_set_threads_count(pool, 0);
  return input;
}

int main() {
  const std::vector<size_t> threads = {4, 1, 2, 1, 4};
  const pthreadpool_t pool = pthreadpool_create(4);
  const bool matches = RunNetwork(pool, threads) == RunNetwork(nullptr, threads);
  std::printf("With a count for each operator, the output %s the serial run's.\n",
              matches ? "matches" : "DIFFERS FROM");
  pthreadpool_destroy(pool);
  return !matches;
}

// XNNPACK and Eigen's tensors take turns on one Eigen pool.
#define EIGEN_USE_THREADS
#include <pthreadpool/eigen.h>

#include <cstdio>
#include <unsupported/Eigen/CXX11/Tensor>

#include "convolution.h"

template <class Device>
std::vector<float> RunNetwork(pthreadpool_t pool, const Device& device) {
  const ImageShape shape = {40, 64};
  std::vector<float> image = MadeUpValues(shape.elements(), 1, 0), sums(image.size());
  Eigen::TensorMap<Eigen::Tensor<float, 1>> input(sums.data(), shape.elements()),
      output(image.data(), shape.elements());
  for (size_t layer = 0; layer < 12; layer++) {
    const std::vector<float> weights = MadeUpWeights(shape.channels, layer);
    Convolution(shape, weights.data(), pool).Run(image.data(), sums.data());
    output.device(device) = input.tanh();
  }
  return image;
}

int main() {
  Eigen::ThreadPool host(4);
  const pthreadpool_t pool = pthreadpool_create_on_eigen(host);
  const bool matches = RunNetwork(pool, Eigen::ThreadPoolDevice(&host, host.NumThreads())) ==
                       RunNetwork(nullptr, Eigen::DefaultDevice());
  std::printf("On %zu threads, the output %s the serial run's.\n",
              pthreadpool_get_threads_count(pool), matches ? "matches" : "DIFFERS FROM");
  pthreadpool_destroy(pool);
  return !matches;
}

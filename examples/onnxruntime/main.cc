// XNNPACK's convolutions and ONNX Runtime's Tanh take turns on ONNX Runtime's pool.
#include <cstdio>

#include "network.h"
#include "operator.h"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fprintf(stderr, "usage: %s MODEL, which `model.py custom 40 64 MODEL` writes\n", argv[0]);
    return 2;
  }
  const Ort::Env environment;
  const auto run = [&](int threads, pthreadpool_t pool) {
    const ConvolutionOperator convolution(pool);
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(threads);
    return std::vector<float>(Network(environment, argv[1], options, convolution).Run());
  };

  const int threads = 4;
  const pthreadpool_t pool = pthreadpool_create_on_onnxruntime(Ort::GetApi(), threads);
  const bool matches = run(threads, pool) == run(1, nullptr);
  std::printf("On %d threads, the output %s the serial run's.\n", threads,
              matches ? "matches" : "DIFFERS FROM");
  pthreadpool_destroy(pool);
  return !matches;
}

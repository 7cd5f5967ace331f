// A 1×1 convolution on XNNPACK, for the examples of hosts.
#ifndef CONVOLUTION_H_
#define CONVOLUTION_H_

#include <xnnpack.h>

#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

// Images are NHWC.
struct ImageShape {
  size_t side, channels;
  size_t elements() const { return side * side * channels; }
};

// The same for each seed, and with room at the end: XNNPACK reads a little past its inputs.
inline std::vector<float> MadeUpValues(size_t count, float scale, size_t seed) {
  std::vector<float> values(count + XNN_EXTRA_BYTES);
  for (size_t i = 0; i < count; i++) values[i] = scale * std::sin(float((i * i + seed) % 10007));
  return values;
}

inline std::vector<float> MadeUpWeights(size_t channels, size_t layer) {
  return MadeUpValues(channels * channels, 2 / std::sqrt(float(channels)), layer);
}

class Convolution {
 public:
  // `weights` and `pool` must outlive it.
  Convolution(ImageShape shape, const float* weights, pthreadpool_t pool) {
    const size_t channels = shape.channels;
    xnn_subgraph_t graph;
    Check(xnn_initialize(nullptr));
    Check(xnn_create_subgraph(2, 0, &graph));
    const auto define = [&](std::vector<size_t> sizes, const float* data, uint32_t id,
                            uint32_t flags) {
      Check(xnn_define_tensor_value(graph, xnn_datatype_fp32, sizes.size(), sizes.data(), data, id,
                                    flags, &id));
      return id;
    };
    const std::vector<size_t> image = {1, shape.side, shape.side, channels};
    define(image, nullptr, kInput, XNN_VALUE_FLAG_EXTERNAL_INPUT);
    define(image, nullptr, kOutput, XNN_VALUE_FLAG_EXTERNAL_OUTPUT);
    const uint32_t filter = define({channels, 1, 1, channels}, weights, XNN_INVALID_VALUE_ID, 0);
    Check(xnn_define_convolution_2d(graph, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, channels, channels,
                                    -INFINITY, INFINITY, kInput, filter, XNN_INVALID_VALUE_ID,
                                    kOutput, 0));
    Check(xnn_create_runtime_v2(graph, pool, 0, &runtime_));
    Check(xnn_delete_subgraph(graph));
    Check(xnn_reshape_runtime(runtime_));
  }

  Convolution(const Convolution&) = delete;
  ~Convolution() { xnn_delete_runtime(runtime_); }

  void Run(const float* input, float* output) {
    const xnn_external_value values[] = {{kInput, const_cast<float*>(input)}, {kOutput, output}};
    Check(xnn_setup_runtime_v2(runtime_, 2, values));
    Check(xnn_invoke_runtime(runtime_));
  }

 private:
  enum : uint32_t { kInput, kOutput };

  static void Check(xnn_status status) {
    if (status != xnn_status_success)
      throw std::runtime_error("XNNPACK failed with status " + std::to_string(status));
  }

  xnn_runtime_t runtime_;
};

#endif

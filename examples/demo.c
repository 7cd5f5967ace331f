/* Runs a small convolutional network serially and on a pool, and compares the two. */
#include <math.h>
#include <pthreadpool.h>
#include <pthreadpool_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/kernels.h"
#include "support.h"

enum { SIDE = 64, CHANNELS = 16, BLOCKS = 6, ROUNDS = 10, INFERENCES = 40 };

/* Blocks of a depthwise and a pointwise convolution, then a softmax over each pixel. */
struct network {
  struct depthwise depthwise[BLOCKS];
  struct gemm pointwise[BLOCKS];
  struct softmax softmax;
};

static float* tensor(size_t elements) { return allocate(elements * sizeof(float)); }

static struct network build(void) {
  struct network network;
  size_t side = SIDE, channels = CHANNELS;
  const float* x = random_floats(side * side * channels, 1);
  for (size_t b = 0; b < BLOCKS; b++) {
    /* Every second block halves the image and doubles the channels. */
    const size_t stride = 1 + b % 2, pixels = side * side / (stride * stride),
                 outputs = channels * stride;
    float* filtered = tensor(pixels * channels);
    network.depthwise[b] =
        (struct depthwise){side, stride, channels, x, random_floats(9 * channels, 0.6f), filtered};
    const float* weights = random_floats(channels * outputs, sqrtf(6.0f / (float)channels));
    network.pointwise[b] =
        (struct gemm){pixels, channels, outputs, 0, filtered, weights, tensor(pixels * outputs)};
    x = network.pointwise[b].output;
    side /= stride;
    channels = outputs;
  }
  network.softmax = (struct softmax){side * side, channels, x, tensor(side * side * channels)};
  return network;
}

static double time_inferences(pthreadpool_t pool, struct network* network) {
  const double start = now_seconds();
  for (int i = 0; i < INFERENCES; i++) {
    for (size_t b = 0; b < BLOCKS; b++) {
      run_depthwise(pool, &network->depthwise[b]);
      run_gemm(pool, &network->pointwise[b]);
    }
    run_softmax(pool, &network->softmax);
  }
  return (now_seconds() - start) / INFERENCES;
}

int main(void) {
  expect_pool("ours");
  const pthreadpool_t pool = pthreadpool_create(0);
  CHECK(pool != NULL);

  /* Two copies, so that neither run can pass on what the other wrote. */
  srand48(1);
  struct network alone = build();
  srand48(1);
  struct network shared = build();
  double serial = 0, parallel = 0;
  for (int round = 0; round < ROUNDS; round++) {
    serial += time_inferences(NULL, &alone) / ROUNDS;
    parallel += time_inferences(pool, &shared) / ROUNDS;
  }
  const size_t bytes = alone.softmax.rows * alone.softmax.columns * sizeof(float);
  const bool match = memcmp(alone.softmax.output, shared.softmax.output, bytes) == 0;

  printf("pthreadpool %s, a network of %d layers\n", pthreadpool_get_version(), 2 * BLOCKS + 1);
  printf("serial:     %7.1f us an inference\n", serial * 1e6);
  printf("%2zu threads: %7.1f us an inference, %.2f times as fast\n",
         pthreadpool_get_threads_count(pool), parallel * 1e6, serial / parallel);
  printf("outputs:    %s\n", match ? "match bit for bit" : "DIFFER");
  pthreadpool_destroy(pool);
  return !match;
}

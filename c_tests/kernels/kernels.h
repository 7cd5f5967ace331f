/* Inference kernels on a pool. Channel and column counts are multiples of CHANNEL_STEP. */
#ifndef KERNELS_H_
#define KERNELS_H_

#include <pthreadpool.h>

enum { CHANNEL_STEP = 16 };

/* output[rows][columns] = max(floor, input[rows][depth] * weights[depth][columns]) */
struct gemm {
  size_t rows, depth, columns;
  float floor;
  const float *input, *weights;
  float* output;
};
void run_gemm(pthreadpool_t pool, struct gemm* gemm);

/* A 3x3 convolution of each channel of image[side][side][channels], padded with zeros. */
struct depthwise {
  size_t side, stride, channels;
  const float *input, *weights;
  float* output;
};
void run_depthwise(pthreadpool_t pool, struct depthwise* depthwise);

static inline size_t output_side(const struct depthwise* depthwise) {
  return (depthwise->side + depthwise->stride - 1) / depthwise->stride;
}

/* Over each row. */
struct softmax {
  size_t rows, columns;
  const float* input;
  float* output;
};
void run_softmax(pthreadpool_t pool, struct softmax* softmax);

#endif

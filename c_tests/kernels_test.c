/* Real kernels: bit-identical to the serial run, and close to a scalar reference in doubles. */
#include "kernels/kernels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cases.h"

struct trial {
  void (*run)(pthreadpool_t, void* layer);
  double (*reference)(const void* layer, size_t index);
  void* layer;
  float** output;
  size_t outputs;
  /* An error may be this large, plus a part in 100,000 of the value. */
  double tolerance;
};

static void check_kernel(const struct fixture* fixture, struct trial trial) {
  const size_t bytes = trial.outputs * sizeof(float);
  float *serial = allocate(bytes), *parallel = allocate(bytes);
  *trial.output = serial;
  trial.run(NULL, trial.layer);
  for (size_t i = 0; i < trial.outputs; i++) {
    const double expected = trial.reference(trial.layer, i);
    CHECK_THAT(fabs(serial[i] - expected) <= trial.tolerance + 1e-5 * fabs(expected),
               "output %zu is %g, not %g", i, serial[i], expected);
  }
  *trial.output = parallel;
  for (int repeat = 0; repeat < 5; repeat++) {
    memset(parallel, 0xff, bytes);
    trial.run(fixture->pool, trial.layer);
    CHECK_THAT(memcmp(serial, parallel, bytes) == 0, "differs from serial on %s", fixture->name);
  }
  free(serial);
  free(parallel);
}

static void gemm(pthreadpool_t pool, void* layer) { run_gemm(pool, layer); }

static double gemm_reference(const void* context, size_t index) {
  const struct gemm* layer = context;
  const size_t row = index / layer->columns, column = index % layer->columns;
  double sum = 0;
  for (size_t k = 0; k < layer->depth; k++) {
    sum +=
        (double)layer->input[row * layer->depth + k] * layer->weights[k * layer->columns + column];
  }
  return fmax(sum, layer->floor);
}

static void check_gemm(const struct fixture* fixture) {
  static const size_t sizes[][3] = {{1, 7, 160}, {67, 53, 16}, {101, 64, 112}};
  for (size_t s = 0; s < COUNT_OF(sizes); s++) {
    const size_t rows = sizes[s][0], depth = sizes[s][1], columns = sizes[s][2];
    float *input = random_floats(rows * depth, 1), *weights = random_floats(depth * columns, 1);
    struct gemm layer = {rows, depth, columns, -2, input, weights, NULL};
    check_kernel(fixture,
                 (struct trial){gemm, gemm_reference, &layer, &layer.output, rows * columns, 2e-5});
    free(input);
    free(weights);
  }
}

COMMON_CASE(a_tiled_gemm_matches_serial_and_its_reference) { on_each_pool(1, check_gemm); }

static void depthwise(pthreadpool_t pool, void* layer) { run_depthwise(pool, layer); }

static double depthwise_reference(const void* context, size_t index) {
  const struct depthwise* layer = context;
  const long channels = (long)layer->channels, side = (long)layer->side,
             channel = (long)index % channels;
  const long centre_y = (long)(index / layer->channels / output_side(layer) * layer->stride);
  const long centre_x = (long)(index / layer->channels % output_side(layer) * layer->stride);
  const float* weight = layer->weights + channel;
  double sum = 0;
  for (long y = centre_y - 1; y <= centre_y + 1; y++) {
    for (long x = centre_x - 1; x <= centre_x + 1; x++, weight += channels) {
      if (y < 0 || y >= side || x < 0 || x >= side) continue;
      sum += (double)*weight * layer->input[(y * side + x) * channels + channel];
    }
  }
  return sum;
}

static void check_depthwise(const struct fixture* fixture) {
  enum { SIDE = 37, CHANNELS = 32 };
  float *input = random_floats(SIDE * SIDE * CHANNELS, 1),
        *weights = random_floats(9 * CHANNELS, 1);
  for (size_t stride = 1; stride <= 2; stride++) {
    struct depthwise layer = {SIDE, stride, CHANNELS, input, weights, NULL};
    const size_t outputs = output_side(&layer) * output_side(&layer) * CHANNELS;
    check_kernel(fixture, (struct trial){depthwise, depthwise_reference, &layer, &layer.output,
                                         outputs, 2e-6});
  }
  free(input);
  free(weights);
}

COMMON_CASE(a_depthwise_convolution_matches_serial_and_its_reference) {
  on_each_pool(1, check_depthwise);
}

static void softmax(pthreadpool_t pool, void* layer) { run_softmax(pool, layer); }

static double softmax_reference(const void* context, size_t index) {
  const struct softmax* layer = context;
  const float* row = layer->input + index / layer->columns * layer->columns;
  double sum = 0;
  for (size_t c = 0; c < layer->columns; c++) sum += exp(row[c]);
  return exp(layer->input[index]) / sum;
}

static void check_softmax(const struct fixture* fixture) {
  enum { ROWS = 97, COLUMNS = 48 };
  /* Wide enough for some outputs to be denormal, unless every thread flushes them. */
  float* input = random_floats(ROWS * COLUMNS, 45);
  struct softmax layer = {ROWS, COLUMNS, input, NULL};
  check_kernel(fixture, (struct trial){softmax, softmax_reference, &layer, &layer.output,
                                       ROWS * COLUMNS, 1e-37});
  free(input);
}

COMMON_CASE(a_softmax_matches_serial_and_its_reference) { on_each_pool(1, check_softmax); }

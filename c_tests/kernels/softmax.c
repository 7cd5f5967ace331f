#include "kernels.h"
#include "simd.h"

/* For x <= 0: a power of two, times a Taylor series in what is left. */
static vec exponential(vec x) {
  static const float coefficients[] = {1.f / 120, 1.f / 24, 1.f / 6, 1.f / 2, 1, 1};
  x = maximum(x, splat(-87));
  const vec n = nearest(multiply(x, splat(1.44269504f)));
  const vec rest = multiply_add(n, splat(-0.693147181f), x);
  vec series = splat(1.f / 720);
  for (size_t i = 0; i < 6; i++) series = multiply_add(series, rest, splat(coefficients[i]));
  return multiply(series, two_to_the(n));
}

static void normalise_row(void* context, size_t row) {
  const struct softmax* layer = context;
  const float* input = layer->input + row * layer->columns;
  float *output = layer->output + row * layer->columns, lanes[LANES];

  vec peaks = load(input);
  for (size_t c = LANES; c < layer->columns; c += LANES) peaks = maximum(peaks, load(input + c));
  store(lanes, peaks);
  float peak = lanes[0];
  for (size_t i = 1; i < LANES; i++) peak = lanes[i] > peak ? lanes[i] : peak;

  vec sums = splat(0);
  for (size_t c = 0; c < layer->columns; c += LANES) {
    const vec power = exponential(add(load(input + c), splat(-peak)));
    store(output + c, power);
    sums = add(sums, power);
  }
  store(lanes, sums);
  float sum = 0;
  for (size_t i = 0; i < LANES; i++) sum += lanes[i];

  for (size_t c = 0; c < layer->columns; c += LANES)
    store(output + c, multiply(load(output + c), splat(1 / sum)));
}

void run_softmax(pthreadpool_t pool, struct softmax* layer) {
  pthreadpool_parallelize_1d(pool, normalise_row, layer, layer->rows,
                             PTHREADPOOL_FLAG_DISABLE_DENORMALS);
}

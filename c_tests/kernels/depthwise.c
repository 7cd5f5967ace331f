#include "kernels.h"
#include "simd.h"

enum { TILE_PIXELS = 16 };

static vec convolve(const struct depthwise* layer, size_t y, size_t x, size_t channel) {
  vec sum = splat(0);
  for (size_t tap = 0; tap < 9; tap++) {
    /* In the padding before the image, these wrap round to beyond it. */
    const size_t row = y * layer->stride + tap / 3 - 1, column = x * layer->stride + tap % 3 - 1;
    if (row >= layer->side || column >= layer->side) continue;
    const float* pixel = layer->input + (row * layer->side + column) * layer->channels;
    sum = multiply_add(load(pixel + channel),
                       load(layer->weights + tap * layer->channels + channel), sum);
  }
  return sum;
}

static void convolve_pixels(void* context, size_t y, size_t first, size_t count) {
  const struct depthwise* layer = context;
  for (size_t x = first; x < first + count; x++) {
    float* pixel = layer->output + (y * output_side(layer) + x) * layer->channels;
    for (size_t c = 0; c < layer->channels; c += LANES) store(pixel + c, convolve(layer, y, x, c));
  }
}

void run_depthwise(pthreadpool_t pool, struct depthwise* layer) {
  const size_t side = output_side(layer);
  pthreadpool_parallelize_2d_tile_1d(pool, convolve_pixels, layer, side, side, TILE_PIXELS,
                                     PTHREADPOOL_FLAG_DISABLE_DENORMALS);
}

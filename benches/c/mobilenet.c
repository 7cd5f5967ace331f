/* MobileNetV2 and MobileNetV3-small. */
#include "graph.h"

enum { CLASSES = 1000 };

static struct tensor with_residual(struct tensor y, struct tensor x, size_t stride) {
  return stride == 1 && channels(x) == channels(y) ? binary(xnn_define_add2, y, x) : y;
}

struct tensor mobilenet_v2(struct tensor image) {
  static const struct {
    size_t expansion, outputs, repeats, stride;
  } stages[] = {{1, 16, 1, 1}, {6, 24, 2, 2},  {6, 32, 3, 2}, {6, 64, 4, 2},
                {6, 96, 3, 1}, {6, 160, 3, 2}, {6, 320, 1, 1}};
  struct tensor x = convolution(image, 3, 2, 32, RELU6);
  for (size_t s = 0; s < COUNT_OF(stages); s++) {
    for (size_t repeat = 0; repeat < stages[s].repeats; repeat++) {
      const size_t stride = repeat == 0 ? stages[s].stride : 1, expansion = stages[s].expansion;
      struct tensor y = expansion == 1 ? x : convolution(x, 1, 1, expansion * channels(x), RELU6);
      y = convolution(depthwise(y, 3, stride, RELU6), 1, 1, stages[s].outputs, LINEAR);
      x = with_residual(y, x, stride);
    }
  }
  return dense_output(mean(convolution(x, 1, 1, 1280, RELU6), 1, 2), CLASSES);
}

static struct tensor hard_swish_if(bool wanted, struct tensor x) {
  return wanted ? unary(xnn_define_hardswish, x) : x;
}

static struct tensor squeeze_and_excite(struct tensor x) {
  const struct tensor squeezed =
      convolution(mean(x, 1, 2), 1, 1, (channels(x) + 31) / 32 * 8, RELU);
  const struct tensor gate = convolution(squeezed, 1, 1, channels(x), LINEAR);
  return binary(xnn_define_multiply2, x, unary(xnn_define_sigmoid, gate));
}

struct tensor mobilenet_v3_small(struct tensor image) {
  static const struct {
    size_t kernel, expanded, outputs, stride;
    bool excite, swish;
  } blocks[] = {{3, 16, 16, 2, 1, 0},  {3, 72, 24, 2, 0, 0},  {3, 88, 24, 1, 0, 0},
                {5, 96, 40, 2, 1, 1},  {5, 240, 40, 1, 1, 1}, {5, 240, 40, 1, 1, 1},
                {5, 120, 48, 1, 1, 1}, {5, 144, 48, 1, 1, 1}, {5, 288, 96, 2, 1, 1},
                {5, 576, 96, 1, 1, 1}, {5, 576, 96, 1, 1, 1}};
  struct tensor x = hard_swish_if(true, convolution(image, 3, 2, 16, LINEAR));
  for (size_t b = 0; b < COUNT_OF(blocks); b++) {
    const bool swish = blocks[b].swish;
    const struct clamp clamp = swish ? LINEAR : RELU;
    struct tensor y = x;
    if (blocks[b].expanded != channels(x)) {
      y = hard_swish_if(swish, convolution(x, 1, 1, blocks[b].expanded, clamp));
    }
    y = hard_swish_if(swish, depthwise(y, blocks[b].kernel, blocks[b].stride, clamp));
    if (blocks[b].excite) y = squeeze_and_excite(y);
    x = with_residual(convolution(y, 1, 1, blocks[b].outputs, LINEAR), x, blocks[b].stride);
  }
  x = mean(hard_swish_if(true, convolution(x, 1, 1, 576, LINEAR)), 1, 2);
  return dense_output(hard_swish_if(true, dense(x, 1024)), CLASSES);
}

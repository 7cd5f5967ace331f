#include "graph.h"

#include <math.h>

const struct clamp LINEAR = {-INFINITY, INFINITY}, RELU = {0, INFINITY}, RELU6 = {0, 6};

size_t elements(struct shape shape) {
  size_t count = 1;
  for (size_t axis = 0; axis < shape.rank; axis++) count *= shape.dims[axis];
  return count;
}

size_t channels(struct tensor x) { return x.shape.dims[x.shape.rank - 1]; }

static struct tensor define(xnn_subgraph_t graph, struct shape shape, const float* data,
                            uint32_t external_id, uint32_t flags) {
  struct tensor x = {graph, 0, shape};
  XNN(xnn_define_tensor_value(graph, xnn_datatype_fp32, shape.rank, shape.dims, data, external_id,
                              flags, &x.id));
  return x;
}

static struct tensor result(struct tensor x, struct shape shape) {
  return define(x.graph, shape, NULL, XNN_INVALID_VALUE_ID, 0);
}

struct tensor input(xnn_subgraph_t graph, struct shape shape) {
  return define(graph, shape, NULL, INPUT_ID, XNN_VALUE_FLAG_EXTERNAL_INPUT);
}

struct tensor constant(xnn_subgraph_t graph, struct shape shape, float scale) {
  return define(graph, shape, random_floats(elements(shape), scale), XNN_INVALID_VALUE_ID, 0);
}

/* Scaled so that activations neither vanish nor blow up, and the output depends on every layer. */
static uint32_t weights(struct tensor x, struct shape shape, size_t fan_in) {
  return constant(x.graph, shape, sqrtf(4.0f / (float)fan_in)).id;
}

static uint32_t bias(struct tensor x, size_t outputs) {
  return constant(x.graph, SHAPE(outputs), 0.1f).id;
}

static struct tensor strided(struct tensor x, size_t stride, size_t outputs) {
  const size_t side = (x.shape.dims[1] + stride - 1) / stride;
  return result(x, SHAPE(1, side, side, outputs));
}

struct tensor convolution(struct tensor x, size_t kernel, size_t stride, size_t outputs,
                          struct clamp clamp) {
  const struct tensor y = strided(x, stride, outputs);
  const size_t pad = kernel / 2, inputs = channels(x);
  const uint32_t filter =
      weights(x, SHAPE(outputs, kernel, kernel, inputs), kernel * kernel * inputs);
  XNN(xnn_define_convolution_2d(x.graph, pad, pad, pad, pad, kernel, kernel, stride, stride, 1, 1,
                                1, inputs, outputs, clamp.floor, clamp.ceiling, x.id, filter,
                                bias(x, outputs), y.id, 0));
  return y;
}

struct tensor depthwise(struct tensor x, size_t kernel, size_t stride, struct clamp clamp) {
  const struct tensor y = strided(x, stride, channels(x));
  const size_t pad = kernel / 2;
  const uint32_t filter = weights(x, SHAPE(1, kernel, kernel, channels(x)), kernel * kernel);
  XNN(xnn_define_depthwise_convolution_2d(x.graph, pad, pad, pad, pad, kernel, kernel, stride,
                                          stride, 1, 1, 1, channels(x), clamp.floor, clamp.ceiling,
                                          x.id, filter, bias(x, channels(x)), y.id, 0));
  return y;
}

static struct tensor dense_into(struct tensor x, size_t outputs, uint32_t id, uint32_t flags) {
  struct shape shape = x.shape;
  shape.dims[shape.rank - 1] = outputs;
  const struct tensor y = define(x.graph, shape, NULL, id, flags);
  const uint32_t filter = weights(x, SHAPE(outputs, channels(x)), channels(x));
  XNN(xnn_define_fully_connected(x.graph, -INFINITY, INFINITY, x.id, filter, bias(x, outputs), y.id,
                                 0));
  return y;
}

struct tensor dense(struct tensor x, size_t outputs) {
  return dense_into(x, outputs, XNN_INVALID_VALUE_ID, 0);
}

struct tensor dense_output(struct tensor x, size_t outputs) {
  return dense_into(x, outputs, OUTPUT_ID, XNN_VALUE_FLAG_EXTERNAL_OUTPUT);
}

struct tensor unary(define_unary* operation, struct tensor x) {
  const struct tensor y = result(x, x.shape);
  XNN(operation(x.graph, x.id, y.id, 0));
  return y;
}

struct tensor binary(define_binary* operation, struct tensor x, struct tensor y) {
  const struct tensor z = result(x, x.shape);
  XNN(operation(x.graph, -INFINITY, INFINITY, x.id, y.id, z.id, 0));
  return z;
}

struct tensor mean(struct tensor x, size_t first, size_t count) {
  struct shape shape = x.shape;
  size_t axes[4];
  for (size_t i = 0; i < count; i++) shape.dims[axes[i] = first + i] = 1;
  const struct tensor y = result(x, shape);
  XNN(xnn_define_static_mean(x.graph, count, axes, x.id, y.id, XNN_FLAG_KEEP_DIMS));
  return y;
}

struct tensor softmax(struct tensor x) {
  const struct tensor y = result(x, x.shape);
  XNN(xnn_define_softmax(x.graph, x.id, y.id, 0));
  return y;
}

struct tensor reshape(struct tensor x, struct shape shape) {
  const struct tensor y = result(x, shape);
  XNN(xnn_define_static_reshape(x.graph, shape.rank, shape.dims, x.id, y.id, 0));
  return y;
}

struct tensor swap_outer_axes(struct tensor x) {
  const struct tensor y = result(x, SHAPE(x.shape.dims[1], x.shape.dims[0], x.shape.dims[2]));
  XNN(xnn_define_static_transpose(x.graph, 3, (size_t[]){1, 0, 2}, x.id, y.id, 0));
  return y;
}

struct tensor batch_multiply(struct tensor x, struct tensor y, bool transpose_y) {
  const size_t columns = y.shape.dims[transpose_y ? 1 : 2];
  const struct tensor z = result(x, SHAPE(x.shape.dims[0], x.shape.dims[1], columns));
  XNN(xnn_define_batch_matrix_multiply(x.graph, x.id, y.id, z.id,
                                       transpose_y ? XNN_FLAG_TRANSPOSE_B : 0));
  return z;
}

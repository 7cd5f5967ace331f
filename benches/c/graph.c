#include "graph.h"

#include <math.h>
#include <stdlib.h>

const struct clamp LINEAR = {-INFINITY, INFINITY}, RELU = {0, INFINITY}, RELU6 = {0, 6};

size_t elements(struct shape shape) {
  size_t count = 1;
  for (size_t axis = 0; axis < shape.rank; axis++) count *= shape.dims[axis];
  return count;
}

size_t channels(struct tensor x) { return x.shape.dims[x.shape.rank - 1]; }

/* Of every int8 activation, which so spans -8 to 8. */
static const float ACTIVATION_STEP = 1.0f / 16;

static struct tensor define(struct tensor like, struct shape shape, const float* data,
                            uint32_t external_id, uint32_t flags) {
  struct tensor x = {like.graph, like.precision, 0, shape};
  XNN(xnn_define_tensor_value(x.graph, xnn_datatype_fp32, shape.rank, shape.dims, data, external_id,
                              flags, &x.id));
  return x;
}

static struct tensor result(struct tensor x, struct shape shape) {
  if (x.precision != INT8) return define(x, shape, NULL, XNN_INVALID_VALUE_ID, 0);
  x.shape = shape;
  XNN(xnn_define_quantized_tensor_value(x.graph, xnn_datatype_qint8, 0, ACTIVATION_STEP, shape.rank,
                                        shape.dims, NULL, XNN_INVALID_VALUE_ID, 0, &x.id));
  return x;
}

struct tensor input(xnn_subgraph_t graph, uint32_t id, struct shape shape,
                    enum precision precision) {
  const struct tensor x = define((struct tensor){.graph = graph, .precision = precision}, shape,
                                 NULL, id, XNN_VALUE_FLAG_EXTERNAL_INPUT);
  return precision == INT8 ? unary(xnn_define_convert, x) : x;
}

static uint32_t constant(struct tensor x, struct shape shape, float scale) {
  return define(x, shape, random_floats(elements(shape), scale), XNN_INVALID_VALUE_ID, 0).id;
}

static uint32_t quantised(struct tensor x, enum xnn_datatype type, struct shape shape, size_t axis,
                          float step, const void* data) {
  float* steps = allocate(shape.dims[axis] * sizeof(float));
  for (size_t i = 0; i < shape.dims[axis]; i++) steps[i] = step;
  XNN(xnn_define_channelwise_quantized_tensor_value(
      x.graph, type, steps, shape.rank, axis, shape.dims, data, XNN_INVALID_VALUE_ID, 0, &x.id));
  return x.id;
}

struct parameters {
  uint32_t weights, bias;
};

/* `axis` has the outputs. Scaled so that activations neither vanish nor blow up, and the output
 * depends on every layer. */
static struct parameters parameters(struct tensor x, struct shape shape, size_t axis) {
  const struct shape outputs = SHAPE(shape.dims[axis]);
  const float scale = sqrtf(4.0f * (float)elements(outputs) / (float)elements(shape));
  const uint32_t bias =
      x.precision == INT8
          ? quantised(x, xnn_datatype_qcint32, outputs, 0, ACTIVATION_STEP * (scale / 127),
                      allocate(elements(outputs) * sizeof(int32_t)))
          : constant(x, outputs, 0.1f);
  if (x.precision == FP32) return (struct parameters){constant(x, shape, scale), bias};
  int8_t* values = allocate(elements(shape));
  for (size_t i = 0; i < elements(shape); i++) values[i] = (int8_t)(lrand48() % 255 - 127);
  return (struct parameters){quantised(x, xnn_datatype_qcint8, shape, axis, scale / 127, values),
                             bias};
}

static struct tensor strided(struct tensor x, size_t stride, size_t outputs) {
  const size_t side = (x.shape.dims[1] + stride - 1) / stride;
  return result(x, SHAPE(1, side, side, outputs));
}

struct tensor convolution(struct tensor x, size_t kernel, size_t stride, size_t outputs,
                          struct clamp clamp) {
  const struct tensor y = strided(x, stride, outputs);
  const size_t pad = kernel / 2, inputs = channels(x);
  const struct parameters filter = parameters(x, SHAPE(outputs, kernel, kernel, inputs), 0);
  XNN(xnn_define_convolution_2d(x.graph, pad, pad, pad, pad, kernel, kernel, stride, stride, 1, 1,
                                1, inputs, outputs, clamp.floor, clamp.ceiling, x.id,
                                filter.weights, filter.bias, y.id, 0));
  return y;
}

struct tensor depthwise(struct tensor x, size_t kernel, size_t stride, struct clamp clamp) {
  const struct tensor y = strided(x, stride, channels(x));
  const size_t pad = kernel / 2;
  const struct parameters filter = parameters(x, SHAPE(1, kernel, kernel, channels(x)), 3);
  XNN(xnn_define_depthwise_convolution_2d(x.graph, pad, pad, pad, pad, kernel, kernel, stride,
                                          stride, 1, 1, 1, channels(x), clamp.floor, clamp.ceiling,
                                          x.id, filter.weights, filter.bias, y.id, 0));
  return y;
}

static struct shape with_channels(struct shape shape, size_t count) {
  shape.dims[shape.rank - 1] = count;
  return shape;
}

static struct tensor dense_into(struct tensor x, struct tensor y) {
  uint32_t source = x.id;
  if (x.precision == DYNAMIC_INT8) {
    XNN(xnn_define_dynamically_quantized_tensor_value(x.graph, xnn_datatype_qdint8, x.shape.rank, 1,
                                                      x.shape.dims, XNN_INVALID_VALUE_ID, 0,
                                                      &source));
    XNN(xnn_define_convert(x.graph, x.id, source, 0));
  }
  const struct parameters filter = parameters(x, SHAPE(channels(y), channels(x)), 0);
  XNN(xnn_define_fully_connected(x.graph, -INFINITY, INFINITY, source, filter.weights, filter.bias,
                                 y.id, 0));
  return y;
}

struct tensor dense(struct tensor x, size_t outputs) {
  return dense_into(x, result(x, with_channels(x.shape, outputs)));
}

struct tensor dense_output(struct tensor x, size_t outputs) {
  const struct tensor y =
      define(x, with_channels(x.shape, outputs), NULL, OUTPUT_ID, XNN_VALUE_FLAG_EXTERNAL_OUTPUT);
  if (x.precision != INT8) return dense_into(x, y);
  XNN(xnn_define_convert(x.graph, dense(x, outputs).id, y.id, 0));
  return y;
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

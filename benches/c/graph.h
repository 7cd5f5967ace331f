/* Builds XNNPACK graphs with random weights. */
#ifndef GRAPH_H_
#define GRAPH_H_

/* The header is older than the library, which numbers its operators differently. So the graphs use
 * the deprecated functions that name one operator each. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include <xnnpack.h>

#include "support.h"

#define XNN(call) CHECK((call) == xnn_status_success)

enum { INPUT_ID, OUTPUT_ID, CACHE_ID, EXTERNAL_VALUES };

struct shape {
  size_t rank;
  size_t dims[4];
};

#define SHAPE(...) ((struct shape){sizeof((size_t[]){__VA_ARGS__}) / sizeof(size_t), {__VA_ARGS__}})

enum precision {
  FP32,
  /* Weights and activations, as vision models are quantised. */
  INT8,
  /* The weights of dense layers, whose inputs are quantised as they come, as in language models. */
  DYNAMIC_INT8,
};

struct tensor {
  xnn_subgraph_t graph;
  enum precision precision;
  uint32_t id;
  struct shape shape;
};

size_t elements(struct shape shape);
size_t channels(struct tensor x);

/* Inputs and outputs are fp32, whatever the precision of what lies between. */
struct tensor input(xnn_subgraph_t graph, uint32_t id, struct shape shape,
                    enum precision precision);

/* Images are NHWC, and kernels square. `ceiling` is 6 for ReLU6; `floor` is 0 for either ReLU. */
struct clamp {
  float floor, ceiling;
};
extern const struct clamp LINEAR, RELU, RELU6;

struct tensor convolution(struct tensor x, size_t kernel, size_t stride, size_t outputs,
                          struct clamp clamp);
struct tensor depthwise(struct tensor x, size_t kernel, size_t stride, struct clamp clamp);
struct tensor dense(struct tensor x, size_t outputs);
/* The last layer: a dense one that writes the graph's output. */
struct tensor dense_output(struct tensor x, size_t outputs);

typedef enum xnn_status define_unary(xnn_subgraph_t, uint32_t, uint32_t, uint32_t);
typedef enum xnn_status define_binary(xnn_subgraph_t, float, float, uint32_t, uint32_t, uint32_t,
                                      uint32_t);

struct tensor unary(define_unary* operation, struct tensor x);
/* `y` is broadcast to the shape of `x`. */
struct tensor binary(define_binary* operation, struct tensor x, struct tensor y);
/* Over `count` axes from `first`, which are kept with size 1. */
struct tensor mean(struct tensor x, size_t first, size_t count);
struct tensor softmax(struct tensor x);
struct tensor reshape(struct tensor x, struct shape shape);

/* These take tensors of rank 3. */
struct tensor swap_outer_axes(struct tensor x);
struct tensor batch_multiply(struct tensor x, struct tensor y, bool transpose_y);

struct tensor mobilenet_v2(struct tensor image);
struct tensor mobilenet_v3_small(struct tensor image);
enum { HEADS = 4 };
/* With a `cache` of heads by earlier tokens by a head's width, a decoder's step; else an encoder.
 */
struct tensor transformer(struct tensor tokens, size_t layers, const struct tensor* cache);

#endif

/* A pre-norm transformer over a tensor of tokens by width. */
#include "graph.h"

enum { EXPANSION = 4 };

static struct tensor rms_norm(struct tensor x) {
  const struct tensor power = mean(unary(xnn_define_square, x), 1, 1);
  return binary(xnn_define_multiply2, x, unary(xnn_define_reciprocal_square_root, power));
}

/* A projection, as heads by tokens by the width of a head. */
static struct tensor project(struct tensor x) {
  const struct shape split = SHAPE(x.shape.dims[0], HEADS, channels(x) / HEADS);
  return swap_outer_axes(reshape(dense(x, channels(x)), split));
}

/* The layers share one cache, shifted by the new token's projection so that this counts. */
static struct tensor remember(struct tensor projected, const struct tensor* cache) {
  return cache ? binary(xnn_define_add2, *cache, projected) : projected;
}

static struct tensor attention(struct tensor x, const struct tensor* cache) {
  const struct tensor queries = project(x);
  const struct tensor keys = remember(project(x), cache);
  const struct tensor values = remember(project(x), cache);
  const struct tensor scores = softmax(batch_multiply(queries, keys, true));
  const struct tensor mixed = swap_outer_axes(batch_multiply(scores, values, false));
  return dense(reshape(mixed, x.shape), channels(x));
}

struct tensor transformer(struct tensor x, size_t layers, const struct tensor* cache) {
  for (size_t layer = 0; layer < layers; layer++) {
    x = binary(xnn_define_add2, x, attention(rms_norm(x), cache));
    const struct tensor hidden =
        unary(xnn_define_gelu, dense(rms_norm(x), EXPANSION * channels(x)));
    x = binary(xnn_define_add2, x, dense(hidden, channels(x)));
  }
  return dense_output(x, channels(x));
}

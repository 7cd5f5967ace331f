/* Times one inference of a network on XNNPACK, with whichever pool is preloaded.
 *
 *   mobilenet_v2 PIXELS, mobilenet_v3 PIXELS
 *   encoder TOKENS WIDTH LAYERS
 *   decoder CACHE WIDTH LAYERS
 *   generation TOKENS WIDTH LAYERS  The decoder for each token in turn, as its cache grows.
 *
 * The suffix _int8 quantises it.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "graph.h"
#include "measure.h"

struct network {
  xnn_runtime_t runtime;
  struct xnn_external_value values[EXTERNAL_VALUES];
  size_t value_count, outputs;
  struct shape cache;
};

static bool is(const struct setting* setting, const char* word) {
  return strstr(setting->workload, word) != NULL;
}

static struct tensor add_input(struct network* network, xnn_subgraph_t graph, uint32_t id,
                               struct shape shape, enum precision precision) {
  network->values[network->value_count++] =
      (struct xnn_external_value){id, random_floats(elements(shape), 1)};
  return input(graph, id, shape, precision);
}

static struct tensor define_layers(struct network* network, xnn_subgraph_t graph,
                                   const struct setting* setting) {
  const size_t length = setting->sizes[0], width = setting->sizes[1], layers = setting->sizes[2];
  if (is(setting, "mobilenet")) {
    const struct tensor image = add_input(network, graph, INPUT_ID, SHAPE(1, length, length, 3),
                                          is(setting, "_int8") ? INT8 : FP32);
    return is(setting, "_v2") ? mobilenet_v2(image) : mobilenet_v3_small(image);
  }
  const enum precision precision = is(setting, "_int8") ? DYNAMIC_INT8 : FP32;
  if (is(setting, "encoder")) {
    return transformer(add_input(network, graph, INPUT_ID, SHAPE(length, width), precision), layers,
                       NULL);
  }
  CHECK_THAT(is(setting, "decoder") || is(setting, "generation"), "no network is called %s",
             setting->workload);
  network->cache = SHAPE(HEADS, length, width / HEADS);
  const struct tensor cache = add_input(network, graph, CACHE_ID, network->cache, precision);
  return transformer(add_input(network, graph, INPUT_ID, SHAPE(1, width), precision), layers,
                     &cache);
}

static struct network* build(const struct setting* setting, pthreadpool_t pool) {
  struct network* network = allocate(sizeof *network);
  xnn_subgraph_t graph;
  XNN(xnn_create_subgraph(EXTERNAL_VALUES, 0, &graph));
  network->value_count = 1;
  network->outputs = elements(define_layers(network, graph, setting).shape);
  network->values[0] =
      (struct xnn_external_value){OUTPUT_ID, allocate(network->outputs * sizeof(float))};
  XNN(xnn_create_runtime_v2(graph, pool, 0, &network->runtime));
  XNN(xnn_setup_runtime(network->runtime, network->value_count, network->values));
  return network;
}

static void infer(void* network) { XNN(xnn_invoke_runtime(((struct network*)network)->runtime)); }

static void generate(void* context) {
  struct network* network = context;
  struct shape cache = network->cache;
  for (cache.dims[1] = 2; cache.dims[1] <= network->cache.dims[1]; cache.dims[1]++) {
    XNN(xnn_reshape_external_value(network->runtime, CACHE_ID, cache.rank, cache.dims));
    XNN(xnn_reshape_runtime(network->runtime));
    XNN(xnn_setup_runtime_v2(network->runtime, network->value_count, network->values));
    infer(network);
  }
}

int main(int argc, char** argv) {
  struct setting setting = read_setting(argc, argv);
  XNN(xnn_initialize(NULL));
  struct network* network = build(&setting, setting.pool);
  if (setting.situation == TWICE) {
    setting.second_pool = pool_like(setting.pool);
    setting.twin = build(&setting, setting.second_pool);
  }
  setting.times_each = true;
  const float* output = network->values[0].data;
  measure(&setting, is(&setting, "generation") ? generate : infer, network, output,
          network->outputs * sizeof(float));

  /* Outputs that are all NaN or all equal would match whatever the pool did. */
  size_t changes = 0;
  for (size_t i = 1; i < network->outputs; i++) {
    CHECK(isfinite(output[i]));
    changes += output[i] != output[i - 1];
  }
  CHECK(changes > network->outputs / 2);
  return 0;
}

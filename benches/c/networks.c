/* Times one inference of a network on XNNPACK, with whichever pool is preloaded. */
#include <math.h>
#include <string.h>

#include "graph.h"
#include "measure.h"

static void infer(void* runtime) { XNN(xnn_invoke_runtime(runtime)); }

/* mobilenet_v2 PIXELS, mobilenet_v3 PIXELS, encoder TOKENS WIDTH LAYERS, decoder CACHE WIDTH LAYERS
 */
static struct tensor build(xnn_subgraph_t graph, const char* name, const size_t sizes[3],
                           struct tensor* x) {
  if (strncmp(name, "mobilenet", strlen("mobilenet")) == 0) {
    *x = input(graph, SHAPE(1, sizes[0], sizes[0], 3));
    return strcmp(name, "mobilenet_v2") == 0 ? mobilenet_v2(*x) : mobilenet_v3_small(*x);
  }
  const bool is_decoder = strcmp(name, "decoder") == 0;
  CHECK_THAT(is_decoder || strcmp(name, "encoder") == 0, "no network is called %s", name);
  *x = input(graph, SHAPE(is_decoder ? 1 : sizes[0], sizes[1]));
  return transformer(*x, sizes[2], is_decoder ? sizes[0] : 0);
}

int main(int argc, char** argv) {
  const struct setting setting = read_setting(argc, argv);
  xnn_subgraph_t graph;
  XNN(xnn_initialize(NULL));
  XNN(xnn_create_subgraph(EXTERNAL_VALUES, 0, &graph));
  struct tensor x;
  const size_t outputs = elements(build(graph, setting.workload, setting.sizes, &x).shape);

  xnn_runtime_t runtime;
  XNN(xnn_create_runtime_v2(graph, setting.pool, 0, &runtime));
  float* output = allocate(outputs * sizeof(float));
  const struct xnn_external_value values[] = {{INPUT_ID, random_floats(elements(x.shape), 1)},
                                              {OUTPUT_ID, output}};
  XNN(xnn_setup_runtime(runtime, COUNT_OF(values), values));
  measure(&setting, infer, runtime, output, outputs * sizeof(float));

  /* Outputs that are all NaN or all equal would match whatever the pool did. */
  for (size_t i = 0; i < outputs; i++) CHECK(isfinite(output[i]));
  CHECK(output[0] != output[outputs - 1]);
  return 0;
}

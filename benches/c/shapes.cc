// Every loop function and every lambda overload with an empty task, for `benches/shapes.rs`.
#include <pthreadpool_ext.h>

#include <type_traits>
#include <vector>

#include "host.h"
#include "shape_list.h"
#include "support.h"

// Upstream lacks it.
#pragma weak pthreadpool_create_hosted
#pragma GCC diagnostic ignored "-Wunused-parameter"

namespace {

constexpr size_t MAX_RANK = 6, TILE = 3;

struct Call;

struct Shape {
  const char* name;
  size_t rank, tiled;
  void (*run)(pthreadpool_t, const Call*);
};

struct Call {
  const Shape* shape;
  size_t ranges[MAX_RANK], tiles[MAX_RANK];
  uint32_t flags;
};

// Each dimension has four tiles, as far as the items go, and the last has the rest.
Call call_of(const Shape& shape, size_t items) {
  Call call = {&shape, {}, {}, 0};
  for (size_t d = 0; d < shape.rank; d++) {
    const size_t tiles = d + 1 == shape.rank ? items : items >= 16 ? 4 : 1;
    call.tiles[d] = d + shape.tiled >= shape.rank ? TILE : 1;
    call.ranges[d] = tiles * call.tiles[d];
    items /= tiles;
  }
  return call;
}

// Unless the function has no such overload. A capture keeps the lambda from becoming a pointer.
template <class Overload>
void add_lambda(std::vector<Shape>& shapes, Shape shape, Overload overload) {
  auto task = [capture = 0](auto...) {};
  if constexpr (std::is_invocable_v<Overload, pthreadpool_t, decltype(task), const Call*>) {
    static const auto kept = [=](auto pool, auto call) { overload(pool, task, call); };
    shape.run = [](pthreadpool_t pool, const Call* call) { kept(pool, call); };
    shapes.push_back(shape);
  }
}

/* clang-format off */
#define ADD_SHAPE(name, rank, tiled, kind, ids)                                              \
  shapes.push_back({#name, rank, tiled, [](pthreadpool_t pool, const Call* call) {           \
    pthreadpool_##name(pool, +[](TASK_PARAMETERS(rank, tiled, ids)) {},                      \
                       nullptr LOOP_ARGUMENTS(rank, tiled, kind, ids));                      \
  }});                                                                                       \
  add_lambda(shapes, {#name " with a lambda", rank, tiled, nullptr},                         \
    [](pthreadpool_t pool, auto task, const Call* call)                                      \
        -> decltype(pthreadpool_##name(pool, task LOOP_ARGUMENTS(rank, tiled, kind, ids))) { \
      pthreadpool_##name(pool, task LOOP_ARGUMENTS(rank, tiled, kind, ids));                 \
    });
/* clang-format on */

const std::vector<Shape> SHAPES = [] {
  std::vector<Shape> shapes;
  ALL_SHAPES(ADD_SHAPE)
  return shapes;
}();

pthreadpool_t pool;
host* lender;

}  // namespace

extern "C" {

// NULL after the last.
const char* shape_name(size_t shape) {
  return shape < SHAPES.size() ? SHAPES[shape].name : nullptr;
}

enum Source { NO_POOL, OWN_THREADS, EXECUTOR, HOST_LOOP };

// Replaces the pool that the shapes run on.
void use_source(Source source, size_t threads) {
  pthreadpool_destroy(pool);
  if (lender != nullptr) host_destroy(lender);
  lender = source >= EXECUTOR ? host_create(threads - 1, HOST_THREADS) : nullptr;
  pool = source == OWN_THREADS ? pthreadpool_create(threads)
         : source == EXECUTOR  ? host_pool(lender, threads)
         : source == HOST_LOOP ? pthreadpool_create_hosted(host_loop, lender, threads)
                               : nullptr;
  CHECK(pthreadpool_get_threads_count(pool) == (source == NO_POOL ? 1 : threads));
}

void run_shape(size_t shape, size_t items, uint64_t calls) {
  const Call call = call_of(SHAPES.at(shape), items);
  while (calls-- != 0) call.shape->run(pool, &call);
}
}

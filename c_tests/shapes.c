#include "shapes.h"

/* Functions whose task a client may also declare with a size_t id. */
#define WIDENED_SHAPES(X)                                               \
  X(parallelize_1d_tile_1d_dynamic_with_thread, 1, 1, DYNAMIC, WIDENED) \
  X(parallelize_2d_tile_1d_dynamic_with_thread, 2, 1, DYNAMIC, WIDENED) \
  X(parallelize_2d_tile_2d_dynamic_with_thread, 2, 2, DYNAMIC, WIDENED) \
  X(parallelize_3d_tile_1d_dynamic_with_thread, 3, 1, DYNAMIC, WIDENED) \
  X(parallelize_3d_tile_2d_dynamic_with_thread, 3, 2, DYNAMIC, WIDENED)

/* clang-format off */
#define WIDENED(F)        F(size_t, thread)
#define NOTE_ID(type, id) visit.id = id;
#define NOTE_START(d)     visit.start[d] = start_##d;
#define NOTE_SIZE(back)   visit.size[call->shape->rank - back] = size_##back;
#define HAS_ID(type, id)  , .has_##id = true

/* Only these are cast, so the compiler checks every other task against the header. */
#define CAST_NO_ID
#define CAST_THREAD
#define CAST_THREAD32
#define CAST_UARCH
#define CAST_BOTH
#define CAST_WIDENED (void*)

#define DEFINE_SHAPE(name, rank, tiled, kind, ids)                      \
  static void task_##name##_##ids(TASK_PARAMETERS(rank, tiled, ids)) {  \
    struct call* call = context;                                        \
    struct visit visit = {.size = {1, 1, 1, 1, 1, 1}};                  \
    ids(NOTE_ID) FIRST_##rank(NOTE_START) LAST_##tiled(NOTE_SIZE)       \
    call->visit(call, &visit);                                          \
  }                                                                     \
  static void run_##name##_##ids(struct call* call) {                   \
    pthreadpool_##name(call->pool, CAST_##ids task_##name##_##ids,      \
                       call LOOP_ARGUMENTS(rank, tiled, kind, ids));    \
  }

#define LIST_SHAPE(name, rank, tiled, kind, ids)                    \
  {"pthreadpool_" #name, rank, tiled, kind == DYNAMIC, kind != OLD, \
   .run = run_##name##_##ids ids(HAS_ID)},
/* clang-format on */

ALL_SHAPES(DEFINE_SHAPE)
WIDENED_SHAPES(DEFINE_SHAPE)

const struct shape SHAPES[] = {ALL_SHAPES(LIST_SHAPE) WIDENED_SHAPES(LIST_SHAPE)};
const size_t SHAPE_COUNT = COUNT_OF(SHAPES);

struct call row_call(const struct shape* shape, pthreadpool_t pool, size_t items,
                     void (*visit)(struct call*, const struct visit*), void* data) {
  struct call call = {shape, pool, {1, 1, 1, 1, 1, 1}, {1, 1, 1, 1, 1, 1}, 0, visit, data};
  call.ranges[shape->rank - 1] = items;
  return call;
}

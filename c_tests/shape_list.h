/* The 51 loop functions, for macros that write something for each. */
#ifndef SHAPE_LIST_H_
#define SHAPE_LIST_H_

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

enum { FIXED, DYNAMIC, OLD };
enum { DEFAULT_UARCH = 3, MAX_UARCH = 5 };

/* Name, rank, tiled dimensions, kind, and the ids that the task gets. */
#define ALL_SHAPES(X)                                                           \
  X(parallelize_1d, 1, 0, FIXED, NO_ID)                                         \
  X(parallelize_1d_with_thread, 1, 0, FIXED, THREAD)                            \
  X(parallelize_1d_with_uarch, 1, 0, FIXED, UARCH)                              \
  X(parallelize_1d_tile_1d, 1, 1, FIXED, NO_ID)                                 \
  X(parallelize_1d_tile_1d_dynamic, 1, 1, DYNAMIC, NO_ID)                       \
  X(parallelize_1d_tile_1d_dynamic_with_thread, 1, 1, DYNAMIC, THREAD32)        \
  X(parallelize_1d_tile_1d_dynamic_with_uarch_with_thread, 1, 1, DYNAMIC, BOTH) \
  X(parallelize_2d, 2, 0, FIXED, NO_ID)                                         \
  X(parallelize_2d_with_thread, 2, 0, FIXED, THREAD)                            \
  X(parallelize_2d_tile_1d, 2, 1, FIXED, NO_ID)                                 \
  X(parallelize_2d_tile_1d_with_uarch, 2, 1, FIXED, UARCH)                      \
  X(parallelize_2d_tile_1d_with_uarch_with_thread, 2, 1, FIXED, BOTH)           \
  X(parallelize_2d_tile_1d_dynamic, 2, 1, DYNAMIC, NO_ID)                       \
  X(parallelize_2d_tile_1d_dynamic_with_thread, 2, 1, DYNAMIC, THREAD32)        \
  X(parallelize_2d_tile_1d_dynamic_with_uarch_with_thread, 2, 1, DYNAMIC, BOTH) \
  X(parallelize_2d_tile_2d, 2, 2, FIXED, NO_ID)                                 \
  X(parallelize_2d_tile_2d_dynamic, 2, 2, DYNAMIC, NO_ID)                       \
  X(parallelize_2d_tile_2d_dynamic_with_uarch, 2, 2, DYNAMIC, UARCH)            \
  X(parallelize_2d_tile_2d_dynamic_with_thread, 2, 2, DYNAMIC, THREAD32)        \
  X(parallelize_2d_tile_2d_with_uarch, 2, 2, FIXED, UARCH)                      \
  X(parallelize_3d, 3, 0, FIXED, NO_ID)                                         \
  X(parallelize_3d_tile_1d, 3, 1, FIXED, NO_ID)                                 \
  X(parallelize_3d_tile_1d_with_thread, 3, 1, FIXED, THREAD)                    \
  X(parallelize_3d_tile_1d_with_uarch, 3, 1, FIXED, UARCH)                      \
  X(parallelize_3d_tile_1d_with_uarch_with_thread, 3, 1, FIXED, BOTH)           \
  X(parallelize_3d_tile_1d_dynamic, 3, 1, DYNAMIC, NO_ID)                       \
  X(parallelize_3d_tile_1d_dynamic_with_thread, 3, 1, DYNAMIC, THREAD32)        \
  X(parallelize_3d_tile_1d_dynamic_with_uarch_with_thread, 3, 1, DYNAMIC, BOTH) \
  X(parallelize_3d_tile_2d, 3, 2, FIXED, NO_ID)                                 \
  X(parallelize_3d_tile_2d_dynamic, 3, 2, DYNAMIC, NO_ID)                       \
  X(parallelize_3d_tile_2d_dynamic_with_uarch, 3, 2, DYNAMIC, UARCH)            \
  X(parallelize_3d_tile_2d_dynamic_with_thread, 3, 2, DYNAMIC, THREAD32)        \
  X(parallelize_3d_tile_2d_with_uarch, 3, 2, FIXED, UARCH)                      \
  X(parallelize_4d, 4, 0, FIXED, NO_ID)                                         \
  X(parallelize_4d_tile_1d, 4, 1, FIXED, NO_ID)                                 \
  X(parallelize_4d_tile_2d, 4, 2, FIXED, NO_ID)                                 \
  X(parallelize_4d_tile_2d_with_uarch, 4, 2, FIXED, UARCH)                      \
  X(parallelize_4d_tile_2d_dynamic, 4, 2, DYNAMIC, NO_ID)                       \
  X(parallelize_4d_tile_2d_dynamic_with_uarch, 4, 2, DYNAMIC, UARCH)            \
  X(parallelize_5d, 5, 0, FIXED, NO_ID)                                         \
  X(parallelize_5d_tile_1d, 5, 1, FIXED, NO_ID)                                 \
  X(parallelize_5d_tile_2d, 5, 2, FIXED, NO_ID)                                 \
  X(parallelize_6d, 6, 0, FIXED, NO_ID)                                         \
  X(parallelize_6d_tile_1d, 6, 1, FIXED, NO_ID)                                 \
  X(parallelize_6d_tile_2d, 6, 2, FIXED, NO_ID)                                 \
  X(compute_1d, 1, 0, OLD, NO_ID)                                               \
  X(compute_1d_tiled, 1, 1, OLD, NO_ID)                                         \
  X(compute_2d, 2, 0, OLD, NO_ID)                                               \
  X(compute_2d_tiled, 2, 2, OLD, NO_ID)                                         \
  X(compute_3d_tiled, 3, 3, OLD, NO_ID)                                         \
  X(compute_4d_tiled, 4, 4, OLD, NO_ID)

/* clang-format off */
#define FIRST_1(F) F(0)
#define FIRST_2(F) FIRST_1(F) F(1)
#define FIRST_3(F) FIRST_2(F) F(2)
#define FIRST_4(F) FIRST_3(F) F(3)
#define FIRST_5(F) FIRST_4(F) F(4)
#define FIRST_6(F) FIRST_5(F) F(5)

/* Tiled dimensions are counted back from the rank. */
#define LAST_0(F)
#define LAST_1(F) F(1)
#define LAST_2(F) F(2) LAST_1(F)
#define LAST_3(F) F(3) LAST_2(F)
#define LAST_4(F) F(4) LAST_3(F)

#define NO_ID(F)
#define THREAD(F)   F(size_t, thread)
#define THREAD32(F) F(uint32_t, thread)
#define UARCH(F)    F(uint32_t, uarch)
#define BOTH(F)     UARCH(F) THREAD(F)

#define ID_PARAMETER(type, id) , type id
#define START_PARAMETER(d)     , size_t start_##d
#define SIZE_PARAMETER(back)   , size_t size_##back
#define TASK_PARAMETERS(rank, tiled, ids) \
  void* context ids(ID_PARAMETER) FIRST_##rank(START_PARAMETER) LAST_##tiled(SIZE_PARAMETER)

/* What follows the task and its context, from a `call` that has ranges, tiles and flags. */
#define ID_ARGUMENTS(type, id) ARGUMENTS_FOR_##id
#define ARGUMENTS_FOR_thread
#define ARGUMENTS_FOR_uarch    , DEFAULT_UARCH, MAX_UARCH
#define RANGE_ARGUMENT(d)      , call->ranges[d]
#define TILE_ARGUMENT(back)    , call->tiles[call->shape->rank - back]
#define FLAGS_OF_FIXED         , call->flags
#define FLAGS_OF_DYNAMIC       , call->flags
#define FLAGS_OF_OLD
#define LOOP_ARGUMENTS(rank, tiled, kind, ids) \
  ids(ID_ARGUMENTS) FIRST_##rank(RANGE_ARGUMENT) LAST_##tiled(TILE_ARGUMENT) FLAGS_OF_##kind
/* clang-format on */

#endif

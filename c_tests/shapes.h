/* All 51 loop functions behind one signature. */
#ifndef SHAPES_H_
#define SHAPES_H_

#include "cases.h"
#include "shape_list.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { MAX_RANK = 6 };

/* The arguments of one task call. Those that a function lacks are 0, or 1 for sizes. */
struct visit {
  size_t start[MAX_RANK], size[MAX_RANK];
  size_t thread;
  uint32_t uarch;
};

struct call {
  const struct shape* shape;
  pthreadpool_t pool;
  /* One of each for every dimension; the tiles of untiled ones are not passed on. */
  size_t ranges[MAX_RANK], tiles[MAX_RANK];
  uint32_t flags;
  void (*visit)(struct call*, const struct visit*);
  void* data;
};

struct shape {
  const char* name;
  size_t rank, tiled;
  bool is_dynamic, takes_flags, has_thread, has_uarch;
  void (*run)(struct call*);
};

extern const struct shape SHAPES[];
extern const size_t SHAPE_COUNT;

#define FOR_EACH_SHAPE(shape) \
  for (const struct shape* shape = SHAPES; shape != SHAPES + SHAPE_COUNT; shape++)

/* A call of `items` items in a row, with tiles of 1. */
struct call row_call(const struct shape* shape, pthreadpool_t pool, size_t items,
                     void (*visit)(struct call*, const struct visit*), void* data);

#ifdef __cplusplus
}
#endif

#endif

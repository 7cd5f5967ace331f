/* The items that a call must run, worked out without the library. */
#ifndef TILING_H_
#define TILING_H_

#include "shapes.h"

struct tiling {
  /* For each dimension: the tile, 1 if there is none, and how many fit. */
  size_t tiles[MAX_RANK], counts[MAX_RANK];
  size_t items;
};

/* Items, numbered in row-major order. */
struct span {
  size_t first, count;
};

struct tiling tiling_of(const struct call* call);

/* Checks the tile and the uarch index of one task call, and returns the items that it covers. */
struct span check_visit(const struct call* call, const struct tiling* tiling,
                        const struct visit* visit);

#endif

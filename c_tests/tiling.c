#include "tiling.h"

#define EXPECT(condition) CHECK_THAT(condition, "%s: %s", call->shape->name, #condition)

struct tiling tiling_of(const struct call* call) {
  struct tiling tiling = {.items = 1};
  for (size_t d = 0; d < call->shape->rank; d++) {
    const bool is_tiled = d + call->shape->tiled >= call->shape->rank && call->tiles[d] != 0;
    tiling.tiles[d] = is_tiled ? call->tiles[d] : 1;
    tiling.counts[d] = call->ranges[d] == 0 ? 0 : (call->ranges[d] - 1) / tiling.tiles[d] + 1;
    tiling.items *= tiling.counts[d];
  }
  return tiling;
}

struct span check_visit(const struct call* call, const struct tiling* tiling,
                        const struct visit* visit) {
  const size_t last = call->shape->rank - 1;
  const bool merges_rows = call->shape->tiled >= 2 && tiling->counts[last] == 1;
  struct span span = {0, 1};
  for (size_t d = 0; d <= last; d++) {
    const size_t tile = tiling->tiles[d], start = visit->start[d], size = visit->size[d];
    EXPECT(start < call->ranges[d] && start % tile == 0);
    const size_t left = call->ranges[d] - start;
    if (call->shape->is_dynamic && d == last - merges_rows) {
      EXPECT(size != 0 && size <= left && (size % tile == 0 || size == left));
      span.count = (size - 1) / tile + 1;
    } else {
      EXPECT(size == (left < tile ? left : tile));
    }
    span.first = span.first * tiling->counts[d] + start / tile;
  }
  EXPECT(!call->shape->has_uarch || visit->uarch == DEFAULT_UARCH);
  return span;
}

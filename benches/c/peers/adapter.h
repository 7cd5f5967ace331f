// pthreadpool's loop functions on another pool, so that the same programs can time it.
//
// The including file has defined a `Peer`, which is made from a count and the `Advice`. Its
// `Run(count, body)` calls `body(thread, first, last)` for runs of items that cover the count.
#ifndef ADAPTER_H_
#define ADAPTER_H_

#include <xmmintrin.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "shape_list.h"

struct Pool {
  explicit Pool(size_t count) : threads(count), peer(count, Advice()) {}
  size_t threads;
  Peer peer;
};

template <size_t Rank>
using Sizes = std::array<size_t, Rank>;

template <size_t Rank, size_t Tiled, bool Dynamic, class Visit>
static void RunGrid(Pool* pool, Sizes<Rank> ranges, Sizes<Rank> tiles, uint32_t flags,
                    Visit visit) {
  Sizes<Rank> counts;
  size_t items = 1;
  for (size_t d = 0; d < Rank; d++) items *= counts[d] = (ranges[d] + tiles[d] - 1) / tiles[d];
  const size_t along = Tiled == 2 && counts[Rank - 1] == 1 ? Rank - 2 : Rank - 1;
  const auto body = [&](size_t thread, size_t first, size_t last) noexcept {
    const unsigned flush_denormals = flags & 1 ? 0x8040 : 0;
    const unsigned mode = flush_denormals ? _mm_getcsr() : 0;
    if (flush_denormals) _mm_setcsr(mode | flush_denormals);
    Sizes<Rank> index, start, size;
    size_t rest = first;
    for (size_t d = Rank - 1; d != 0; rest /= counts[d--]) index[d] = rest % counts[d];
    index[0] = rest;
    while (first < last) {
      const size_t run = Dynamic ? std::min(last - first, counts[along] - index[along]) : 1;
      for (size_t d = 0; d < Rank; d++) {
        start[d] = index[d] * tiles[d];
        size[d] = std::min(ranges[d] - start[d], d == along ? run * tiles[d] : tiles[d]);
      }
      visit(thread, start, size);
      first += run;
      index[along] += run;
      for (size_t d = along; d != 0 && index[d] == counts[d]; d--) index[d] = 0, index[d - 1]++;
    }
    if (flush_denormals) _mm_setcsr(mode);
  };
  if (items != 0) pool&& items > 1 ? pool->peer.Run(items, body) : body(0, 0, items);
}

// clang-format off
#define WIDE_ID(type, id)        , size_t
#define ID_PARAMETERS(type, id)  PARAMETERS_FOR_##id
#define PARAMETERS_FOR_thread
#define PARAMETERS_FOR_uarch     , uint32_t uarch, uint32_t
#define RANGE_PARAMETER(d)       , size_t range_##d
#define TILE_PARAMETER(back)     , size_t tile_##back
#define NOTE_RANGE(d)            ranges[d] = range_##d;
#define NOTE_TILE(back)          tiles[tiles.size() - back] = std::max<size_t>(tile_##back, 1);
#define PASS_ID(type, id)        , id
#define PASS_START(d)            , start[d]
#define PASS_SIZE(back)          , size[size.size() - back]

// The deprecated functions get no flags, and the benchmarks do not call them.
#define DEFINE_OLD(...)
#define DEFINE_FIXED(...)        DEFINE_LOOP(false, __VA_ARGS__)
#define DEFINE_DYNAMIC(...)      DEFINE_LOOP(true, __VA_ARGS__)
#define DEFINE_SHAPE(name, rank, tiled, kind, ids) DEFINE_##kind(name, rank, tiled, ids)

#define DEFINE_LOOP(dynamic, name, rank, tiled, ids)                                             \
  extern "C" void pthreadpool_##name(                                                            \
      Pool* pool,                                                                                \
      void (*task)(void* ids(WIDE_ID) FIRST_##rank(START_PARAMETER) LAST_##tiled(SIZE_PARAMETER)), \
      void* context ids(ID_PARAMETERS) FIRST_##rank(RANGE_PARAMETER) LAST_##tiled(TILE_PARAMETER), \
      uint32_t flags) {                                                                          \
    Sizes<rank> ranges, tiles;                                                                   \
    tiles.fill(1);                                                                               \
    FIRST_##rank(NOTE_RANGE) LAST_##tiled(NOTE_TILE)                                             \
    RunGrid<rank, tiled, dynamic>(pool, ranges, tiles, flags,                                    \
        [=]([[maybe_unused]] size_t thread, auto& start, [[maybe_unused]] auto& size) {          \
          task(context ids(PASS_ID) FIRST_##rank(PASS_START) LAST_##tiled(PASS_SIZE));           \
        });                                                                                      \
  }
// clang-format on

ALL_SHAPES(DEFINE_SHAPE)

extern "C" {
Pool* pthreadpool_create(size_t threads) { return new Pool(threads); }
void pthreadpool_destroy(Pool* pool) { delete pool; }
size_t pthreadpool_get_threads_count(Pool* pool) { return pool ? pool->threads : 1; }
void pthreadpool_release_executor_threads(Pool*) {}
bool pthreadpool_update_executor(Pool*, void*, void*) { return false; }
}

#endif

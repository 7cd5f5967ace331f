#include "calls.h"

#include <string.h>

#include "seam.h"
#include "tiling.h"

enum { MOST_ITEMS = 4096, MOST_DEPTH = 3 };

struct checked_pool shared_pools[SHARED_POOLS];
static size_t events[EVENTS];

/* Every atomic here is relaxed: an ordering would hide one that the library lacks. */
void note(enum event event, size_t count) {
  __atomic_fetch_add(&events[event], count, __ATOMIC_RELAXED);
}

size_t count_events(enum event event) { return __atomic_load_n(&events[event], __ATOMIC_RELAXED); }

size_t pick(uint64_t* sequence, size_t limit) { return scramble((*sequence)++) % limit; }

/* What one item of a call does besides being counted. */
enum surprise { NONE, NESTS, CALLS_ANOTHER_POOL, BLOCKS, STALLS, FORKS };

/* The task that a call is made from. */
struct origin {
  size_t depth;
  /* Whether it is a task of the same pool, and if so, its thread and whether its id is known. */
  bool is_nested, has_id;
  pthread_t thread;
  size_t id;
};

struct ledger {
  struct checked_pool* pool;
  struct origin origin;
  struct tiling tiling;
  uint64_t seed;
  unsigned effort;
  enum surprise surprise;
  size_t surprising_item, awaited_item;
  bool has_awaited_started;
  unsigned char runs[MOST_ITEMS];
};

static void run_from(struct checked_pool* pool, struct origin origin, uint64_t* sequence,
                     size_t repeats);

static void spring_surprise(const struct call* call, const struct visit* visit) {
  struct ledger* ledger = call->data;
  struct checked_pool* pool = ledger->pool;
  uint64_t sequence = ledger->seed;
  const size_t depth = ledger->origin.depth + 1;
  switch (ledger->surprise) {
    case NESTS:
      note(NESTED_CALL, 1);
      run_from(pool,
               (struct origin){depth, true, call->shape->has_thread, pthread_self(), visit->thread},
               &sequence, 1);
      break;
    case CALLS_ANOTHER_POOL:
      note(NESTED_CALL, 1);
      run_from(shared_pools + pool->first_inner + pick(&sequence, SHARED_POOLS - pool->first_inner),
               (struct origin){.depth = depth}, &sequence, 1);
      break;
    case BLOCKS:
      note(BLOCKED_ITEM, 1);
      while (!__atomic_load_n(&ledger->has_awaited_started, __ATOMIC_RELAXED)) sleep_seconds(2e-5);
      break;
    case STALLS:
      note(STALL, 1);
      sleep_seconds(1e-5 * (double)(1 << pick(&sequence, 11)));
      break;
    case FORKS:
      run_child(&sequence);
      break;
    case NONE:
      break;
  }
}

static bool covers(struct span span, size_t item) { return item - span.first < span.count; }

static void record(struct call* call, const struct visit* visit) {
  struct ledger* ledger = call->data;
  const struct origin* origin = &ledger->origin;
  const struct span span = check_visit(call, &ledger->tiling, visit);
  CHECK(visit->thread < MOST_THREADS);
  if (origin->is_nested) {
    CHECK(pthread_equal(pthread_self(), origin->thread));
    CHECK(!origin->has_id || !call->shape->has_thread || visit->thread == origin->id);
  }
  /* A nested call shares its task's id, and a single item takes no turn. */
  const bool owns_id = call->shape->has_thread && !origin->is_nested && ledger->tiling.items > 1;
  bool* is_held = &ledger->pool->ids[visit->thread].is_held;
  if (owns_id) {
    CHECK_THAT(!__atomic_exchange_n(is_held, true, __ATOMIC_RELAXED), "two tasks hold one id");
    ledger->pool->ids[visit->thread].scratch++;
  }
  if (covers(span, ledger->awaited_item)) {
    __atomic_store_n(&ledger->has_awaited_started, true, __ATOMIC_RELAXED);
  }
  if (covers(span, ledger->surprising_item)) spring_surprise(call, visit);
  for (size_t item = span.first; covers(span, item); item++) {
    for (volatile unsigned step = 0; step < ledger->effort; step++) {
    }
    ledger->runs[item]++;
  }
  CHECK(visit->thread < pthreadpool_get_threads_count(call->pool));
  if (owns_id) __atomic_store_n(is_held, false, __ATOMIC_RELAXED);
}

static struct call random_call(uint64_t* sequence) {
  struct call call = row_call(&SHAPES[pick(sequence, SHAPE_COUNT)], NULL, 1, record, NULL);
  const size_t rank = call.shape->rank;
  size_t room = pick(sequence, 200) == 0 ? MOST_ITEMS : 32;
  for (size_t i = 0, first = pick(sequence, rank); i < rank; i++) {
    const size_t d = (first + i) % rank, count = 1 + pick(sequence, room);
    room /= count;
    if (d + call.shape->tiled >= rank) call.tiles[d] = 1 + pick(sequence, 5);
    call.ranges[d] = count * call.tiles[d] - pick(sequence, call.tiles[d]);
  }
  if (pick(sequence, 100) == 0) call.ranges[pick(sequence, rank)] = 0;
  if (pick(sequence, 8) == 0) call.flags = (uint32_t)pick(sequence, 8);
  return call;
}

static enum surprise pick_surprise(const struct call* call, uint64_t* sequence) {
  const struct ledger* ledger = call->data;
  const size_t lot = pick(sequence, 200000);
  const bool may_descend = ledger->origin.depth < MOST_DEPTH;
  const bool may_block =
      ledger->pool->promises_progress && !call->shape->is_dynamic && !ledger->origin.is_nested;
  if (lot < 1) return FORKS;
  if (lot < 20) return STALLS;
  if (lot < 60) return may_block ? BLOCKS : NONE;
  /* More likely once inside, so that deep calls are common too. */
  if (!may_descend || lot >= (ledger->origin.depth == 0 ? 4000 : 100000)) return NONE;
  return lot % 2 || ledger->pool->first_inner == SHARED_POOLS ? NESTS : CALLS_ANOTHER_POOL;
}

static void run_from(struct checked_pool* pool, struct origin origin, uint64_t* sequence,
                     size_t repeats) {
  struct call call = random_call(sequence);
  struct ledger ledger = {pool, origin, tiling_of(&call), .effort = 0};
  const size_t items = ledger.tiling.items;
  call.pool = pool->pool;
  call.data = &ledger;
  if (pick(sequence, 4) == 0) ledger.effort = 1u << pick(sequence, 11);
  note(CALL, repeats);
  while (repeats-- != 0) {
    ledger.seed = scramble((*sequence)++);
    ledger.surprise = pick_surprise(&call, sequence);
    ledger.surprising_item = items == 0 ? 0 : pick(sequence, items);
    ledger.awaited_item = items == 0 ? 0 : pick(sequence, items);
    ledger.has_awaited_started = false;
    call.shape->run(&call);
    for (size_t item = 0; item < items; item++) {
      CHECK_THAT(ledger.runs[item] == 1, "%s ran an item %d times", call.shape->name,
                 ledger.runs[item]);
      ledger.runs[item] = 0;
    }
  }
}

void run_burst(struct checked_pool* pool, uint64_t* sequence) {
  run_from(pool, (struct origin){0}, sequence, 1u << pick(sequence, 7));
}

/* ThreadSanitizer lets no child of a threaded process start a thread. */
#ifdef __SANITIZE_THREAD__
static bool may_fork = false;
#else
static bool may_fork = true;
#endif

static void use_shared_pools(void* sequence) {
  may_fork = false;
  for (size_t i = 0; i < SHARED_POOLS; i++) {
    memset(shared_pools[i].ids, 0, sizeof shared_pools[i].ids);
    /* The child's threads have yet to start, and may be refused. */
    shared_pools[i].promises_progress = false;
  }
  for (int i = 0; i < 40; i++) run_burst(&shared_pools[pick(sequence, SHARED_POOLS)], sequence);
  for (size_t i = 0; i < SHARED_POOLS; i++) pthreadpool_destroy(shared_pools[i].pool);
}

void run_child(uint64_t* sequence) {
  if (!may_fork) return;
  note(FORK, 1);
  expect_exit(0, use_shared_pools, sequence);
}

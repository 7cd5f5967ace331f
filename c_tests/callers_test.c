/* Rival callers, and calls from inside a task. */
#include <pthread.h>

#include "shapes.h"

enum { RIVALS = 4, ROUNDS = 300, ITEMS = 9 };

/* Items of one call are consecutive in `started`, unless another call overlaps it. */
static size_t started;

static void note_position(void* first_position, size_t item) {
  const size_t call_number = (increment(&started) - 1) / ITEMS;
  ((size_t*)first_position)[item] = call_number;
  if (call_number % 50 == 0) sleep_seconds(1e-4);
}

static void* call_repeatedly(void* pool) {
  for (int round = 0; round < ROUNDS; round++) {
    size_t call_numbers[ITEMS];
    pthreadpool_parallelize_1d(pool, note_position, call_numbers, ITEMS, 0);
    for (size_t item = 1; item < ITEMS; item++) CHECK(call_numbers[item] == call_numbers[0]);
  }
  return NULL;
}

static void check_rivals(const struct fixture* fixture) {
  pthread_t rivals[RIVALS];
  started = 0;
  for (int i = 0; i < RIVALS; i++) rivals[i] = start_thread(call_repeatedly, fixture->pool);
  for (int i = 0; i < RIVALS; i++) pthread_join(rivals[i], NULL);
  CHECK(started == RIVALS * ROUNDS * ITEMS);
}

COMMON_CASE(rival_calls_run_one_after_another) { on_each_pool(2, check_rivals); }

struct rivalry {
  pthreadpool_t pool;
  pthread_t rival;
  size_t rival_items, announced, rival_ran;
};

static void run_rival_item(void* rivalry, size_t item) {
  (void)item;
  increment(&((struct rivalry*)rivalry)->rival_ran);
}

static void* be_rival(void* argument) {
  struct rivalry* rivalry = argument;
  increment(&rivalry->announced);
  pthreadpool_parallelize_1d(rivalry->pool, run_rival_item, rivalry, rivalry->rival_items, 0);
  return NULL;
}

static void keep_rival_waiting(void* argument, size_t thread) {
  struct rivalry* rivalry = argument;
  if (thread != 0) return;
  rivalry->rival = start_thread(be_rival, rivalry);
  await_count(&rivalry->announced, 1);
  sleep_seconds(0.3);
  CHECK(read_count(&rivalry->rival_ran) == 0);
}

static void expect_rival_done(void* rivalry, size_t item) {
  (void)item;
  CHECK(read_count(&((struct rivalry*)rivalry)->rival_ran) == 2);
}

static void check_fairness(const struct fixture* fixture) {
  struct rivalry rivalry = {.pool = fixture->pool, .rival_items = 2};
  meet(fixture->pool, 0, keep_rival_waiting, &rivalry);
  pthreadpool_parallelize_1d(fixture->pool, expect_rival_done, &rivalry, 2, 0);
  pthread_join(rivalry.rival, NULL);
}

OWN_CASE(a_caller_that_has_waited_is_not_overtaken) { on_each_pool(2, check_fairness); }

static void await_rival(void* argument, size_t thread) {
  struct rivalry* rivalry = argument;
  if (thread == 0) pthread_join(start_thread(be_rival, rivalry), NULL);
}

static void check_no_waiting(const struct fixture* fixture) {
  if (fixture->caller_waits) return;
  struct rivalry rivalry = {.pool = fixture->pool, .rival_items = fixture->threads == 1 ? 5 : 1};
  meet(fixture->pool, 0, await_rival, &rivalry);
  CHECK(rivalry.rival_ran == rivalry.rival_items);
}

COMMON_CASE(one_item_or_one_thread_waits_for_no_other_call) { on_each_pool(0, check_no_waiting); }

struct nest {
  pthreadpool_t pool;
  pthread_t os_thread;
  size_t thread, depth, items;
};

static void nest_from(pthreadpool_t pool, size_t thread, size_t depth);

static void visit_nested(struct call* call, const struct visit* visit) {
  struct nest* nest = call->data;
  const size_t last = call->shape->rank - 1;
  CHECK(pthread_equal(pthread_self(), nest->os_thread) && visit->start[last] == nest->items);
  CHECK(!call->shape->has_thread || visit->thread == nest->thread);
  nest->items += visit->size[last];
  if (nest->depth != 0 && call->shape == SHAPES)
    nest_from(nest->pool, nest->thread, nest->depth - 1);
}

static void nest_from(pthreadpool_t pool, size_t thread, size_t depth) {
  FOR_EACH_SHAPE (shape) {
    for (size_t items = 1; items <= 3; items += 2) {
      struct nest nest = {pool, pthread_self(), thread, depth, 0};
      struct call call = row_call(shape, pool, items, visit_nested, &nest);
      shape->run(&call);
      CHECK(nest.items == items);
    }
  }
}

static void nest_twice(void* pool, size_t thread) { nest_from(pool, thread, 2); }

static void nest_in_single(void* pool, size_t item) { nest_from(pool, item, 0); }

static void check_nesting(const struct fixture* fixture) {
  meet(fixture->pool, 0, nest_twice, fixture->pool);
  pthreadpool_parallelize_1d(fixture->pool, nest_in_single, fixture->pool, 1, 0);
}

OWN_CASE(a_nested_loop_runs_on_its_thread_under_its_id) { on_each_pool(0, check_nesting); }

static void meet_on(void* pool, size_t thread) {
  (void)thread;
  meet(pool, 0, NULL, NULL);
}

static void check_second_pool(const struct fixture* fixture) {
  const pthreadpool_t inner = pthreadpool_create(3);
  meet(fixture->pool, 0, meet_on, inner);
  pthreadpool_destroy(inner);
}

COMMON_CASE(a_task_may_call_another_pool) { on_each_pool(0, check_second_pool); }

struct descent {
  pthreadpool_t pool;
  size_t thread, depth, deepest;
};

static void descend(void* argument, size_t thread, size_t item) {
  struct descent* descent = argument;
  CHECK(thread == descent->thread);
  if (item != 0 || descent->depth == 100) return;
  descent->deepest = ++descent->depth;
  pthreadpool_parallelize_1d_with_thread(descent->pool, descend, descent, 3, 0);
  descent->depth--;
}

static void start_descent(void* pool, size_t thread) {
  struct descent descent = {pool, thread, 0, 0};
  descend(&descent, thread, 0);
  CHECK(descent.deepest == 100);
}

static void check_depth(const struct fixture* fixture) {
  meet(fixture->pool, 0, start_descent, fixture->pool);
}

OWN_CASE(loops_nest_a_hundred_deep) { on_each_pool(0, check_depth); }

struct link {
  pthreadpool_t pool;
  struct link* next;
  size_t tasks;
};

static void follow(void* argument, size_t thread) {
  struct link* link = argument;
  increment(&link->tasks);
  if (link->next != NULL) meet(link->next->pool, 0, follow, link->next);
  start_descent(link->pool, thread);
}

static void check_chain(const struct fixture* fixture) {
  struct link third = {pthreadpool_create(2), NULL, 0}, second = {pthreadpool_create(3), &third, 0},
              first = {fixture->pool, &second, 0};
  meet(fixture->pool, 0, follow, &first);
  CHECK(third.tasks == fixture->threads * 3 * 2);
  pthreadpool_destroy(second.pool);
  pthreadpool_destroy(third.pool);
}

OWN_CASE(calls_go_through_three_pools_and_nest_in_each) { on_each_pool(0, check_chain); }

struct detour {
  pthreadpool_t home;
  size_t thread;
};

static void return_home(void* argument, size_t thread) {
  const struct detour* detour = argument;
  if (thread == 0) start_descent(detour->home, detour->thread);
}

static void take_detour(void* home, size_t thread) {
  const pthreadpool_t own = pthreadpool_create(2);
  meet(own, 0, return_home, &(struct detour){home, thread});
  pthreadpool_destroy(own);
}

static void check_detour(const struct fixture* fixture) {
  meet(fixture->pool, 0, take_detour, fixture->pool);
}

OWN_CASE(a_thread_keeps_its_id_inside_a_pool_that_its_task_made) { on_each_pool(0, check_detour); }

static size_t cancelled_call_ended;

static void* call_while_cancelled(void* rivalry) {
  pthread_cancel(pthread_self());
  be_rival(rivalry);
  pthreadpool_destroy(pthreadpool_create(0));
  pthreadpool_destroy(((struct rivalry*)rivalry)->pool);
  increment(&cancelled_call_ended);
  return NULL;
}

static void keep_cancelled_rival_waiting(void* argument, size_t thread) {
  struct rivalry* rivalry = argument;
  if (thread != 0) return;
  rivalry->rival = start_thread(call_while_cancelled, rivalry);
  await_count(&rivalry->announced, 1);
  sleep_seconds(0.02);
}

OWN_CASE(no_function_is_a_cancellation_point) {
  struct rivalry rivalry = {.pool = pthreadpool_create(2), .rival_items = 2};
  meet(rivalry.pool, 0, keep_cancelled_rival_waiting, &rivalry);
  pthread_join(rivalry.rival, NULL);
  CHECK(cancelled_call_ended == 1 && rivalry.rival_ran == 2);
}

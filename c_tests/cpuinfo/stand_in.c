#include "stand_in.h"

#include "support.h"

static uint32_t index_of_this_thread(void);

struct stand_in stand_in = {.kinds = 2, .index_of_this_thread = index_of_this_thread};

static uint32_t index_of_this_thread(void) {
  static size_t threads;
  static _Thread_local size_t number;
  if (number == 0) number = increment(&threads);
  return stand_in.first_index + number % 2;
}

bool cpuinfo_initialize(void) { return stand_in.has_started = !stand_in.fails_to_start; }

uint32_t cpuinfo_get_uarchs_count(void) {
  CHECK(stand_in.has_started);
  return stand_in.kinds;
}

uint32_t cpuinfo_get_current_uarch_index_with_default(uint32_t unused) {
  static _Thread_local size_t last_call;
  (void)unused;
  CHECK(stand_in.has_started && stand_in.kinds > 1);
  CHECK_THAT(stand_in.call == 0 || stand_in.call != last_call, "asked twice in one call");
  last_call = stand_in.call;
  increment(&stand_in.asks);
  return index_of_this_thread();
}

/* As in an engine that has cpuinfo inside. */
void note_index(void* index, uint32_t uarch, size_t item) {
  (void)item;
  *(uint32_t*)index = uarch;
}

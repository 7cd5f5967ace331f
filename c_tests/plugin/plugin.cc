// A plug-in that holds a pool. PLUGIN_HABIT says when it creates and destroys that.
#include <cstdlib>
#include <cstring>
#include <thread>

#include "cases.h"

namespace {

bool HasHabit(const char* habit) { return std::strcmp(std::getenv("PLUGIN_HABIT"), habit) == 0; }

pthreadpool_t pool;

void Use() {
  if (pool == nullptr) pool = pthreadpool_create(3);
  run_calls(pool);
  meet(pool, 0, nullptr, nullptr);
}

// These run while the loader holds its lock, which other threads must therefore not need. With a
// copy of the library inside, the plug-in stays loaded, and the destructor runs at exit.
struct Lifetime {
  Lifetime() {
    if (HasHabit("tidy")) std::thread(Use).join();
  }
  ~Lifetime() {
    Use();
    if (HasHabit("tidy") || HasHabit("late")) pthreadpool_destroy(pool);
  }
} lifetime;

}  // namespace

extern "C" void work() {
  if (!HasHabit("late") && !HasHabit("late and untidy")) Use();
}

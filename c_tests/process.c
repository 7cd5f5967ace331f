#include "process.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support.h"

struct census count_workers(void) {
  struct census census = {0, 0, 0};
  glob_t threads;
  CHECK(glob("/proc/self/task/*/status", 0, NULL, &threads) == 0);
  for (size_t i = 0; i < threads.gl_pathc; i++) {
    FILE* status = fopen(threads.gl_pathv[i], "r");
    if (status == NULL) continue; /* The thread has just ended. */
    char line[256];
    if (fgets(line, sizeof line, status) != NULL && strcmp(line, "Name:\tpthreadpool\n") == 0) {
      census.workers++;
      while (fgets(line, sizeof line, status) != NULL) {
        size_t switches;
        if (sscanf(line, "%*[nov]luntary_ctxt_switches: %zu", &switches) == 1)
          census.switches += switches;
        census.runnable += strncmp(line, "State:\tR", strlen("State:\tR")) == 0;
      }
    }
    fclose(status);
  }
  globfree(&threads);
  return census;
}

struct memory measure_memory(void) {
  size_t mapped, resident;
  FILE* pages = fopen("/proc/self/statm", "r");
  CHECK(pages != NULL && fscanf(pages, "%zu %zu", &mapped, &resident) == 2 && fclose(pages) == 0);
  return (struct memory){mapped * (size_t)getpagesize(), resident * (size_t)getpagesize()};
}

/* What the kernel says about this process's threads and memory. */
#ifndef PROCESS_H_
#define PROCESS_H_

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct census {
  /* Threads with our workers' name, and how often they have been switched out. */
  size_t workers, switches;
  /* Those of them that are running or ready to. */
  size_t runnable;
};

struct census count_workers(void);

/* In bytes. */
struct memory {
  size_t mapped, resident;
};

struct memory measure_memory(void);

#ifdef __cplusplus
}
#endif

#endif

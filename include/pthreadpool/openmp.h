/* A pool on the program's OpenMP team, for C and C++. Compile with OpenMP. */

#ifndef PTHREADPOOL_OPENMP_H_
#define PTHREADPOOL_OPENMP_H_

#ifndef _OPENMP
#error "pthreadpool/openmp.h needs OpenMP: compile with -fopenmp"
#endif

#include <omp.h>

#include "../pthreadpool_ext.h"

static inline void pthreadpool_openmp_loop(void* unused, size_t count, void (*task)(void*, size_t),
                                           void* context) {
  (void)unused;
  /* The usual team, however small `count` is: libgomp ends threads whenever a team shrinks. */
#pragma omp parallel
  {
    const size_t team_size = (size_t)omp_get_num_threads();
    for (size_t i = (size_t)omp_get_thread_num(); i < count; i += team_size) task(context, i);
  }
}

/* The count is the size that a team has now. Fails as pthreadpool_create does. */
static inline pthreadpool_t pthreadpool_create_on_openmp(void) {
  return pthreadpool_create_hosted(pthreadpool_openmp_loop, NULL, (size_t)omp_get_max_threads());
}

#endif /* PTHREADPOOL_OPENMP_H_ */

/* Pools with options, in one line. */
#ifndef OPTIONS_H_
#define OPTIONS_H_

#include <pthreadpool_ext.h>

/* POOL_WITH(.threads_count = 2, .pin = "cores") */
#define POOL_WITH(...)             \
  pthreadpool_create_with_options( \
      &(struct pthreadpool_options){.size = sizeof(struct pthreadpool_options), __VA_ARGS__})

#endif

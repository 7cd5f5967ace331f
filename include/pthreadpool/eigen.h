// A pool on the threads of an Eigen::ThreadPoolInterface.

#ifndef PTHREADPOOL_EIGEN_H_
#define PTHREADPOOL_EIGEN_H_

#include "../pthreadpool.h"

// The count is `threads_count` (0 means the processors), but at most the host's threads plus one
// for the caller. The host must outlive the pool.
//
// A template, so that it fits whichever copy of Eigen the engine has.
template <class ThreadPoolInterface>
pthreadpool_t pthreadpool_create_on_eigen(ThreadPoolInterface& host, size_t threads_count = 0) {
  pthreadpool_executor executor;
  executor.num_threads = [](void* self) {
    return static_cast<ThreadPoolInterface*>(self)->NumThreads();
  };
  executor.schedule = [](void* self, void* context, void (*task)(void*)) {
    static_cast<ThreadPoolInterface*>(self)->Schedule([=] { task(context); });
  };
  return pthreadpool_create_v2(&executor, &host, threads_count);
}

#endif  // PTHREADPOOL_EIGEN_H_

// A pool on an onnxruntime::concurrency::ThreadPool, for code inside ONNX Runtime.

#ifndef PTHREADPOOL_ONNXRUNTIME_INTRA_OP_H_
#define PTHREADPOOL_ONNXRUNTIME_INTRA_OP_H_

#include <cstddef>

#include "../pthreadpool_ext.h"

// The count is the host's degree of parallelism. The host may be NULL, and must outlive the last
// loop. ONNX Runtime's loops do not nest, so call the pool from outside them.
//
// A template, because ONNX Runtime does not install that class's header.
template <class ThreadPool>
pthreadpool_t pthreadpool_create_on_intra_op_pool(ThreadPool* host) {
  const auto loop = [](void* self, size_t count, void (*task)(void*, size_t), void* context) {
    ThreadPool::TrySimpleParallelFor(
        static_cast<ThreadPool*>(self), static_cast<std::ptrdiff_t>(count),
        [=](std::ptrdiff_t index) { task(context, static_cast<size_t>(index)); });
  };
  return pthreadpool_create_hosted(loop, host,
                                   static_cast<size_t>(ThreadPool::DegreeOfParallelism(host)));
}

#endif  // PTHREADPOOL_ONNXRUNTIME_INTRA_OP_H_

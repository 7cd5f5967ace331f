// A pool on ONNX Runtime's intra-op threads, for custom operators. Needs ONNX Runtime 1.17.

#ifndef PTHREADPOOL_ONNXRUNTIME_H_
#define PTHREADPOOL_ONNXRUNTIME_H_

#include <onnxruntime_c_api.h>

#include "../pthreadpool_ext.h"

namespace libpthreadpool {

// Put one at the top of Compute: ONNX Runtime lends its threads only through that call's context.
// Outside a scope, or in one of nullptr, the pool's loops run on the caller alone. ONNX Runtime's
// loops do not nest, so a task of your own KernelContext_ParallelFor opens a scope of nullptr.
class OnnxRuntimeScope {
 public:
  explicit OnnxRuntimeScope(const OrtKernelContext* context) : outer_(Current()) {
    Current() = context;
  }
  ~OnnxRuntimeScope() { Current() = outer_; }
  OnnxRuntimeScope(const OnnxRuntimeScope&) = delete;
  OnnxRuntimeScope& operator=(const OnnxRuntimeScope&) = delete;

  // The pool itself does the work of any task that this does not start.
  static void Loop(void* api, size_t count, void (*task)(void*, size_t), void* context) {
    const OrtKernelContext* kernel = Current();
    if (kernel == nullptr) return;
    const OnnxRuntimeScope inside(nullptr);
    const OrtApi& ort = *static_cast<const OrtApi*>(api);
    const size_t no_batch_limit = 0;
    OrtStatus* error = ort.KernelContext_ParallelFor(kernel, task, count, no_batch_limit, context);
    if (error != nullptr) ort.ReleaseStatus(error);
  }

 private:
  static const OrtKernelContext*& Current() {
    static thread_local const OrtKernelContext* context = nullptr;
    return context;
  }

  const OrtKernelContext* outer_;
};

}  // namespace libpthreadpool

// ONNX Runtime does not tell an operator how many threads it has, so pass the session's
// intra_op_num_threads. 0 means the processors. A wrong count costs only time.
inline pthreadpool_t pthreadpool_create_on_onnxruntime(const OrtApi& api,
                                                       size_t threads_count = 0) {
  return pthreadpool_create_hosted(libpthreadpool::OnnxRuntimeScope::Loop,
                                   const_cast<OrtApi*>(&api), threads_count);
}

#endif  // PTHREADPOOL_ONNXRUNTIME_H_

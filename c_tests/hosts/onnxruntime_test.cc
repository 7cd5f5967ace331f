// The adapter for custom operators, inside a real session on $MODEL.
#include <onnxruntime_lite_custom_op.h>
#include <pthreadpool/onnxruntime.h>

#include <functional>

#include "cases.h"
#include "onnxruntime/network.h"
#include "process.h"

namespace {

using Check = std::function<void(OrtKernelContext*)>;
Check check_in_compute;

void Compute(OrtKernelContext* context, const Ort::Custom::Tensor<float>& image,
             const Ort::Custom::Tensor<float>&, Ort::Custom::Tensor<float>& output) {
  check_in_compute(context);
  std::copy_n(image.Data(), image.NumberOfElement(), output.Allocate(image.Shape()));
}

// Runs `check` in each of the model's custom operators.
void InSession(int threads, const Check& check) {
  size_t computes = 0;
  check_in_compute = [&](OrtKernelContext* context) { check(context), computes++; };
  const std::unique_ptr<Ort::Custom::OrtLiteCustomOp> custom(
      Ort::Custom::CreateLiteCustomOp("Convolution", "CPUExecutionProvider", Compute));
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(threads).AddConfigEntry("session.intra_op.allow_spinning", "0");
  const Ort::Env environment;
  Network(environment, std::getenv("MODEL"), options, *custom).Run();
  CHECK(computes == 12 && count_workers().workers == 0);
}

void ExpectCallerAlone(pthreadpool_t pool) {
  const pthread_t caller = pthread_self();
  size_t runs = 0;
  const auto item = [&](size_t) {
    CHECK(pthread_equal(pthread_self(), caller));
    sleep_seconds(1e-3);
    runs++;
  };
  pthreadpool_parallelize_1d(pool, item, pthreadpool_get_threads_count(pool));
  CHECK(runs == pthreadpool_get_threads_count(pool));
}

}  // namespace

OWN_CASE(every_intra_op_thread_takes_part_in_each_compute) {
  const pthreadpool_t pool = pthreadpool_create_on_onnxruntime(Ort::GetApi(), 4);
  InSession(4, [&](OrtKernelContext* context) {
    const libpthreadpool::OnnxRuntimeScope scope(context);
    meet(pool, 0, nullptr, nullptr);
    run_calls(pool);
  });
  pthreadpool_destroy(pool);
}

OWN_CASE(the_session_may_have_fewer_threads_than_the_pool_was_told) {
  const pthreadpool_t pool = pthreadpool_create_on_onnxruntime(Ort::GetApi(), 8);
  for (const int threads : {1, 2}) {
    InSession(threads, [&](OrtKernelContext* context) {
      const libpthreadpool::OnnxRuntimeScope scope(context);
      run_calls(pool);
    });
  }
  pthreadpool_destroy(pool);
}

OWN_CASE(outside_a_scope_or_in_another_pools_task_loops_stay_on_the_caller) {
  const pthreadpool_t outer = pthreadpool_create_on_onnxruntime(Ort::GetApi(), 2),
                      inner = pthreadpool_create_on_onnxruntime(Ort::GetApi(), 4);
  InSession(4, [&](OrtKernelContext* context) {
    ExpectCallerAlone(inner);
    const libpthreadpool::OnnxRuntimeScope scope(context);
    meet(
        outer, 0, [](void* inner, size_t) { ExpectCallerAlone(pthreadpool_t(inner)); }, inner);
  });
  ExpectCallerAlone(inner);
  pthreadpool_destroy(inner);
  pthreadpool_destroy(outer);
}

OWN_CASE(a_call_may_come_from_inside_onnx_runtimes_own_loop) {
  const pthreadpool_t pool = pthreadpool_create_on_onnxruntime(Ort::GetApi(), 4);
  InSession(4, [&](OrtKernelContext* context) {
    const libpthreadpool::OnnxRuntimeScope scope(context);
    const auto call = [](void* pool, size_t) {
      const libpthreadpool::OnnxRuntimeScope inside(nullptr);
      run_calls(pthreadpool_t(pool));
    };
    Ort::KernelContext(context).ParallelFor(call, 8, 0, pool);
  });
  pthreadpool_destroy(pool);
}

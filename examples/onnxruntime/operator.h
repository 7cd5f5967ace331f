// A custom operator that runs XNNPACK on ONNX Runtime's own threads.
#ifndef OPERATOR_H_
#define OPERATOR_H_

#include <onnxruntime_cxx_api.h>
#include <pthreadpool/onnxruntime.h>

#include <memory>
#include <mutex>

#include "../convolution.h"

// Its inputs are one square NHWC image, and constant weights.
class ConvolutionKernel {
 public:
  explicit ConvolutionKernel(pthreadpool_t pool) : pool_(pool) {}

  void Compute(OrtKernelContext* raw_context) {
    const libpthreadpool::OnnxRuntimeScope scope(raw_context);

    const Ort::KernelContext context(raw_context);
    const Ort::ConstValue image = context.GetInput(0);
    const std::vector<int64_t> sizes = image.GetTensorTypeAndShapeInfo().GetShape();
    // Several threads may run one session at once.
    const std::lock_guard<std::mutex> lock(mutex_);
    if (sizes != sizes_) {
      const ImageShape shape = {size_t(sizes[1]), size_t(sizes[3])};
      const float* weights = context.GetInput(1).GetTensorData<float>();
      convolution_ = std::make_unique<Convolution>(shape, weights, pool_);
      sizes_ = sizes;
    }
    convolution_->Run(image.GetTensorData<float>(),
                      context.GetOutput(0, sizes).GetTensorMutableData<float>());
  }

 private:
  pthreadpool_t pool_;
  std::mutex mutex_;
  std::vector<int64_t> sizes_;
  std::unique_ptr<Convolution> convolution_;
};

struct ConvolutionOperator : Ort::CustomOpBase<ConvolutionOperator, ConvolutionKernel> {
  explicit ConvolutionOperator(pthreadpool_t pool) : pool(pool) {}

  void* CreateKernel(const OrtApi&, const OrtKernelInfo*) const {
    return new ConvolutionKernel(pool);
  }
  const char* GetName() const { return "Convolution"; }
  size_t GetInputTypeCount() const { return 2; }
  size_t GetOutputTypeCount() const { return 1; }
  auto GetInputType(size_t) const { return ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT; }
  auto GetOutputType(size_t) const { return ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT; }

  pthreadpool_t pool;
};

#endif

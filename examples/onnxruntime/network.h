// A session for a model from model.py, with a made-up input.
#ifndef NETWORK_H_
#define NETWORK_H_

#include <onnxruntime_cxx_api.h>

#include "../convolution.h"

class Network {
 public:
  // `custom` must outlive it.
  Network(const Ort::Env& environment, const char* model, Ort::SessionOptions& options,
          const OrtCustomOp& custom) {
    domain_.Add(&custom);
    options.Add(domain_);
    session_ = Ort::Session(environment, model, options);
    const Ort::TypeInfo type = session_.GetInputTypeInfo(0);
    const std::vector<int64_t> sizes = type.GetTensorTypeAndShapeInfo().GetShape();
    const size_t elements = type.GetTensorTypeAndShapeInfo().GetElementCount();
    const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
    const auto tensor = [&](std::vector<float>& values) {
      values = MadeUpValues(elements, 1, 0);
      return Ort::Value::CreateTensor(memory, values.data(), elements, sizes.data(), sizes.size());
    };
    input_ = tensor(input_values_);
    output_ = tensor(output_values_);
  }

  const std::vector<float>& Run() {
    const char *input = "input", *output = "output";
    session_.Run(Ort::RunOptions{nullptr}, &input, &input_, 1, &output, &output_, 1);
    return output_values_;
  }

 private:
  Ort::CustomOpDomain domain_{"example"};
  Ort::Session session_{nullptr};
  std::vector<float> input_values_, output_values_;
  Ort::Value input_{nullptr}, output_{nullptr};
};

#endif

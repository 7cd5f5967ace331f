// Times one inference of $MODEL on ONNX Runtime, with whichever pool is preloaded.
//
//   provider        The XNNPACK provider on a pool, and ONNX Runtime's other operators on its own.
//   provider_quiet  The same with ONNX Runtime's spinning off, as it advises.
//   provider_alone  The same with ONNX Runtime's pool off.
//   custom          The custom operator on a pool of own threads.
//   custom_hosted   The custom operator on ONNX Runtime's pool.
#include <cstdlib>
#include <string>

#include "measure.h"
#include "onnxruntime/network.h"
#include "onnxruntime/operator.h"

// Upstream lacks it.
#pragma weak pthreadpool_create_hosted

int main(int argc, char** argv) {
  setting setting = read_setting(argc, argv);
  const std::string workload = setting.workload;
  const size_t threads = pthreadpool_get_threads_count(setting.pool);
  Ort::SessionOptions options;
  const Ort::Env environment(ORT_LOGGING_LEVEL_ERROR);
  options.SetIntraOpNumThreads(workload == "provider_alone" ? 1 : int(threads));
  if (workload == "provider_quiet") options.AddConfigEntry("session.intra_op.allow_spinning", "0");
  if (workload == "provider" || workload == "provider_quiet" || workload == "provider_alone") {
    replace_pool(&setting, nullptr);
    options.AppendExecutionProvider("XNNPACK", {{"intra_op_num_threads", std::to_string(threads)}});
  } else if (workload == "custom_hosted") {
    replace_pool(&setting, pthreadpool_create_on_onnxruntime(Ort::GetApi(), threads));
  } else {
    CHECK_THAT(workload == "custom", "no workload is called %s", setting.workload);
  }
  const ConvolutionOperator convolution(setting.pool);
  Network network(environment, std::getenv("MODEL"), options, convolution);
  const std::vector<float>& output = network.Run();
  const auto infer = [](void* network) { static_cast<Network*>(network)->Run(); };
  measure(&setting, infer, &network, output.data(), output.size() * sizeof(float));
}

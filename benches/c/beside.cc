// Times work on a pool in turn with work on a host's threads.
//
//   HOST SIDE CHANNELS     Twelve 1×1 convolutions on a pool of own threads, each followed by a
//   tanh
//                          on openmp, tbb or eigen.
//   on_HOST SIDE CHANNELS  The same with the pool on that host.
//   in_turn ITEMS STEPS    A loop on the pool, then the same on OpenMP.
//   tbb_in_turn ...        The same with oneTBB in place of the pool.
#include <oneapi/tbb/parallel_for.h>
#include <pthreadpool/eigen.h>
#include <pthreadpool/openmp.h>
#include <pthreadpool/tbb.h>

#include <Eigen/Core>
#include <deque>
#include <functional>
#include <unsupported/Eigen/CXX11/ThreadPool>

#include "convolution.h"
#include "measure.h"

// Upstream lacks it.
#pragma weak pthreadpool_create_hosted

using Body = std::function<void(size_t)>;
using Loop = std::function<void(size_t, const Body&)>;

static void OnOpenMp(size_t count, const Body& body) {
#pragma omp parallel for
  for (size_t i = 0; i < count; i++) body(i);
}

static void OnTbb(size_t count, const Body& body) { tbb::parallel_for(size_t{0}, count, body); }

// As Eigen's tensors do it: a part for each thread, the caller among them, and a barrier.
static void OnEigen(Eigen::ThreadPool& host, size_t count, const Body& body) {
  const size_t parts = host.NumThreads() + 1;
  const auto run = [&](size_t part) {
    for (size_t i = count * part / parts; i < count * (part + 1) / parts; i++) body(i);
  };
  Eigen::Barrier barrier(parts - 1);
  for (size_t part = 1; part < parts; part++) {
    host.Schedule([&, part] { run(part), barrier.Notify(); });
  }
  run(0);
  barrier.Wait();
}

static void Measure(const setting& setting, std::function<void()> step,
                    const std::vector<float>& output = {}) {
  const auto call = [](void* step) { (*static_cast<std::function<void()>*>(step))(); };
  measure(&setting, call, &step, output.data(), output.size() * sizeof(float));
}

static void MeasureNetwork(const setting& setting, const Loop& host_loop) {
  const ImageShape shape = {setting.sizes[0], setting.sizes[1]};
  std::deque<std::vector<float>> weights;
  std::deque<Convolution> layers;
  for (size_t layer = 0; layer < 12; layer++) {
    weights.push_back(MadeUpWeights(shape.channels, layer));
    layers.emplace_back(shape, weights.back().data(), setting.pool);
  }
  const std::vector<float> input = MadeUpValues(shape.elements(), 1, 0);
  std::vector<float> image(input.size()), sums(input.size());
  const size_t row = shape.side * shape.channels;
  const Body activate = [&](size_t y) {
    using Row = Eigen::Map<Eigen::ArrayXf>;
    Row(&image[y * row], row) = Row(&sums[y * row], row).tanh();
  };
  const auto infer = [&] {
    for (Convolution& layer : layers) {
      layer.Run(&layer == &layers.front() ? input.data() : image.data(), sums.data());
      host_loop(shape.side, activate);
    }
  };
  Measure(setting, infer, image);
}

static void MeasureTurns(const setting& setting, bool with_tbb) {
  const size_t items = setting.sizes[0], steps = setting.sizes[1];
  const Body item = [=](size_t) { compute(steps); };
  Measure(setting, [&] {
    with_tbb ? OnTbb(items, item) : pthreadpool_parallelize_1d(setting.pool, item, items);
    OnOpenMp(items, item);
  });
}

int main(int argc, char** argv) {
  setting setting = read_setting(argc, argv);
  const std::string workload = setting.workload;
  const size_t threads = pthreadpool_get_threads_count(setting.pool);
  omp_set_num_threads(threads);
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  if (workload == "openmp" || workload == "on_openmp") {
    if (workload == "on_openmp") replace_pool(&setting, pthreadpool_create_on_openmp());
    MeasureNetwork(setting, OnOpenMp);
  } else if (workload == "tbb" || workload == "on_tbb") {
    if (workload == "on_tbb") replace_pool(&setting, pthreadpool_create_on_tbb());
    MeasureNetwork(setting, OnTbb);
  } else if (workload == "eigen" || workload == "on_eigen") {
    Eigen::ThreadPool host(threads - 1);
    if (workload == "on_eigen") replace_pool(&setting, pthreadpool_create_on_eigen(host));
    MeasureNetwork(setting, [&](size_t count, const Body& body) { OnEigen(host, count, body); });
  } else if (workload == "tbb_in_turn") {
    replace_pool(&setting, nullptr);
    MeasureTurns(setting, true);
  } else {
    CHECK_THAT(workload == "in_turn", "no workload is called %s", setting.workload);
    MeasureTurns(setting, false);
  }
}

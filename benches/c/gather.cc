// Times a gather of ROWS rows of FLOATS floats from a table.
//
//   plain     A plain loop.
//   dynamic   The same kernel through pthreadpool_parallelize_1d_tile_1d_dynamic.
//   helper    Through TryParallelFor.
//   hosted    Through TryParallelFor, with the pool on OpenMP.
//
// With a third size of 1, the kernel for rows captures by reference and not by value.
#include <pthreadpool/openmp.h>
#include <pthreadpool/parallel_for.h>

#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "measure.h"

// Upstream lacks them.
#pragma weak pthreadpool_create_hosted
#pragma weak pthreadpool_parallelize_1d_tile_1d_dynamic_with_cost

static inline void CopyRow(float* to, const float* table, size_t row, size_t floats) {
  std::memcpy(to, table + row * floats, floats * sizeof(float));
}

struct Gather {
  pthreadpool_t pool;
  std::ptrdiff_t rows;
  size_t width;
  const float* table;
  const size_t* indices;
  float* output;
  bool by_reference;

  template <class Run>
  void WithKernel(Run run) const {
    const float* from = table;
    const size_t* index = indices;
    float* to = output;
    const size_t floats = width;
    if (floats == 1) {
      run([&](std::ptrdiff_t first, std::ptrdiff_t last) {
        for (std::ptrdiff_t row = first; row < last; row++) to[row] = from[index[row]];
      });
    } else if (by_reference) {
      run([&](std::ptrdiff_t first, std::ptrdiff_t last) {
        for (; first < last; first++) CopyRow(to + first * floats, from, index[first], floats);
      });
    } else {
      run([=](std::ptrdiff_t first, std::ptrdiff_t last) {
        for (; first < last; first++) CopyRow(to + first * floats, from, index[first], floats);
      });
    }
  }
};

static void Plain(void* context) {
  const Gather& gather = *static_cast<Gather*>(context);
  gather.WithKernel([&](const auto& kernel) { kernel(0, gather.rows); });
}

static void Dynamic(void* context) {
  const Gather& gather = *static_cast<Gather*>(context);
  gather.WithKernel([&](const auto& kernel) {
    const auto run = [&](size_t first, size_t size) { kernel(first, first + size); };
    pthreadpool_parallelize_1d_tile_1d_dynamic(gather.pool, run, gather.rows, 1);
  });
}

static void Helper(void* context) {
  const Gather& gather = *static_cast<Gather*>(context);
  const double bytes = double(gather.width * sizeof(float));
  gather.WithKernel([&](const auto& kernel) {
    libpthreadpool::ThreadPool::TryParallelFor(gather.pool, gather.rows, {bytes, bytes, 1}, kernel);
  });
}

int main(int argc, char** argv) {
  setting setting = read_setting(argc, argv);
  const std::string workload = setting.workload;
  if (workload == "hosted") {
    omp_set_num_threads(pthreadpool_get_threads_count(setting.pool));
    replace_pool(&setting, pthreadpool_create_on_openmp());
  }
  const size_t rows = setting.sizes[0], width = setting.sizes[1];
  std::vector<size_t> indices(rows);
  for (size_t& index : indices) index = lrand48() % rows;
  const size_t bytes = rows * width * sizeof(float);
  Gather gather = {setting.pool,
                   std::ptrdiff_t(rows),
                   width,
                   random_floats(rows * width, 1),
                   indices.data(),
                   static_cast<float*>(allocate(bytes)),
                   setting.sizes[2] == 1};
  const std::map<std::string, void (*)(void*)> steps = {
      {"plain", Plain}, {"dynamic", Dynamic}, {"helper", Helper}, {"hosted", Helper}};
  measure(&setting, steps.at(workload), &gather, gather.output, bytes);
}

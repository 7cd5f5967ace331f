#ifdef __cplusplus

namespace libpthreadpool {
namespace detail {

// A C task that calls the functor which its context points to.
template <class Functor, class Task>
struct Adapter;

template <class Functor, class... Index>
struct Adapter<Functor, void (*)(void*, Index...)> {
  static void call(void* functor, Index... index) {
    (*static_cast<const Functor*>(functor))(index...);
  }
};

// Spelling out the types picks the C function from among the overloads of its name.
template <class Task, class... Argument>
struct Loop {
  typedef void (*Function)(pthreadpool_t, Task, void*, Argument...);
};

template <class Task, class Functor, class... Argument>
inline void run(typename Loop<Task, Argument...>::Function loop, pthreadpool_t threadpool,
                const Functor& functor, Argument... argument) {
  void* context = const_cast<void*>(static_cast<const void*>(&functor));
  loop(threadpool, &Adapter<Functor, Task>::call, context, argument...);
}

}  // namespace detail
}  // namespace libpthreadpool

// Derive from this to lend a pool your threads:
// pthreadpool_create_v2(&executor, executor.GetContext(), max_num_threads).
class PthreadpoolExecutor : public pthreadpool_executor {
 public:
  using TaskFunction = void (*)(void*);

  PthreadpoolExecutor() : pthreadpool_executor{&CallNumThreads, &CallSchedule} {}
  virtual ~PthreadpoolExecutor() = default;

  void* GetContext() { return this; }

  // Returns how many tasks can run at once.
  virtual int NumThreads() = 0;

  // Has task(context) run at most once.
  virtual void Schedule(void* context, TaskFunction task) = 0;

 private:
  static int CallNumThreads(void* self) {
    return static_cast<PthreadpoolExecutor*>(self)->NumThreads();
  }

  static void CallSchedule(void* self, void* context, TaskFunction task) {
    static_cast<PthreadpoolExecutor*>(self)->Schedule(context, task);
  }
};

// Each overload calls `functor` with the arguments that the C function passes after the context.

template <class Functor>
inline void pthreadpool_parallelize_1d(
    pthreadpool_t threadpool, const Functor& functor, size_t range, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_1d_t>(
      pthreadpool_parallelize_1d, threadpool, functor, range, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_1d_tile_1d(
    pthreadpool_t threadpool, const Functor& functor, size_t range, size_t tile, uint32_t flags = 0)
    {
  libpthreadpool::detail::run<pthreadpool_task_1d_tile_1d_t>(
      pthreadpool_parallelize_1d_tile_1d, threadpool, functor, range, tile, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_1d_tile_1d_dynamic(
    pthreadpool_t threadpool, const Functor& functor, size_t range, size_t tile, uint32_t flags = 0)
    {
  libpthreadpool::detail::run<pthreadpool_task_1d_tile_1d_dynamic_t>(
      pthreadpool_parallelize_1d_tile_1d_dynamic, threadpool, functor, range, tile, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_2d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_2d_t>(
      pthreadpool_parallelize_2d, threadpool, functor, range_i, range_j, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_2d_tile_1d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j, size_t tile_j,
    uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_2d_tile_1d_t>(
      pthreadpool_parallelize_2d_tile_1d, threadpool, functor, range_i, range_j, tile_j, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_2d_tile_1d_dynamic(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j, size_t tile_j,
    uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_2d_tile_1d_dynamic_t>(
      pthreadpool_parallelize_2d_tile_1d_dynamic, threadpool, functor, range_i, range_j, tile_j,
      flags);
}

template <class Functor>
inline void pthreadpool_parallelize_2d_tile_2d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j, size_t tile_i,
    size_t tile_j, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_2d_tile_2d_t>(
      pthreadpool_parallelize_2d_tile_2d, threadpool, functor, range_i, range_j, tile_i, tile_j,
      flags);
}

template <class Functor>
inline void pthreadpool_parallelize_2d_tile_2d_dynamic(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j, size_t tile_i,
    size_t tile_j, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_2d_tile_2d_dynamic_t>(
      pthreadpool_parallelize_2d_tile_2d_dynamic, threadpool, functor, range_i, range_j, tile_i,
      tile_j, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_3d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_3d_t>(
      pthreadpool_parallelize_3d, threadpool, functor, range_i, range_j, range_k, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_3d_tile_1d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t tile_k, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_3d_tile_1d_t>(
      pthreadpool_parallelize_3d_tile_1d, threadpool, functor, range_i, range_j, range_k, tile_k,
      flags);
}

template <class Functor>
inline void pthreadpool_parallelize_3d_tile_2d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t tile_j, size_t tile_k, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_3d_tile_2d_t>(
      pthreadpool_parallelize_3d_tile_2d, threadpool, functor, range_i, range_j, range_k, tile_j,
      tile_k, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_3d_tile_2d_dynamic(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t tile_j, size_t tile_k, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_3d_tile_2d_dynamic_t>(
      pthreadpool_parallelize_3d_tile_2d_dynamic, threadpool, functor, range_i, range_j, range_k,
      tile_j, tile_k, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_4d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_4d_t>(
      pthreadpool_parallelize_4d, threadpool, functor, range_i, range_j, range_k, range_l, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_4d_tile_1d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, size_t tile_l, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_4d_tile_1d_t>(
      pthreadpool_parallelize_4d_tile_1d, threadpool, functor, range_i, range_j, range_k, range_l,
      tile_l, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_4d_tile_2d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, size_t tile_k, size_t tile_l, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_4d_tile_2d_t>(
      pthreadpool_parallelize_4d_tile_2d, threadpool, functor, range_i, range_j, range_k, range_l,
      tile_k, tile_l, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_4d_tile_2d_dynamic(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, size_t tile_k, size_t tile_l, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_4d_tile_2d_dynamic_t>(
      pthreadpool_parallelize_4d_tile_2d_dynamic, threadpool, functor, range_i, range_j, range_k,
      range_l, tile_k, tile_l, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_5d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, size_t range_m, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_5d_t>(
      pthreadpool_parallelize_5d, threadpool, functor, range_i, range_j, range_k, range_l, range_m,
      flags);
}

template <class Functor>
inline void pthreadpool_parallelize_5d_tile_1d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, size_t range_m, size_t tile_m, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_5d_tile_1d_t>(
      pthreadpool_parallelize_5d_tile_1d, threadpool, functor, range_i, range_j, range_k, range_l,
      range_m, tile_m, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_5d_tile_2d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, size_t range_m, size_t tile_l, size_t tile_m,
    uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_5d_tile_2d_t>(
      pthreadpool_parallelize_5d_tile_2d, threadpool, functor, range_i, range_j, range_k, range_l,
      range_m, tile_l, tile_m, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_6d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, size_t range_m, size_t range_n, uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_6d_t>(
      pthreadpool_parallelize_6d, threadpool, functor, range_i, range_j, range_k, range_l, range_m,
      range_n, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_6d_tile_1d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, size_t range_m, size_t range_n, size_t tile_n,
    uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_6d_tile_1d_t>(
      pthreadpool_parallelize_6d_tile_1d, threadpool, functor, range_i, range_j, range_k, range_l,
      range_m, range_n, tile_n, flags);
}

template <class Functor>
inline void pthreadpool_parallelize_6d_tile_2d(
    pthreadpool_t threadpool, const Functor& functor, size_t range_i, size_t range_j,
    size_t range_k, size_t range_l, size_t range_m, size_t range_n, size_t tile_m, size_t tile_n,
    uint32_t flags = 0) {
  libpthreadpool::detail::run<pthreadpool_task_6d_tile_2d_t>(
      pthreadpool_parallelize_6d_tile_2d, threadpool, functor, range_i, range_j, range_k, range_l,
      range_m, range_n, tile_m, tile_n, flags);
}

#endif  // __cplusplus

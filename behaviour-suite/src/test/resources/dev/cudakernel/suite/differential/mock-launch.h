// Lets the mock driver run kernels that were compiled with shim.h, so that the whole runtime takes part in a launch.
#include <functional>
#include <mutex>
#include <tuple>

static Index gridDim;
static std::mutex oneLaunchAtATime;

// The sizes are those of the grid and then of the block. A faulting thread exits, and the others go on.
template <class... A, size_t... I>
std::function<void()>* bindLaunch(void (*entry)(A...), const unsigned* sizes, void** parameters, std::index_sequence<I...>) {
  Index grid{sizes[0], sizes[1], sizes[2]}, block{sizes[3], sizes[4], sizes[5]};
  std::tuple<A...> arguments{*(A*) parameters[I]...};
  return new std::function<void()>([=] {
    std::lock_guard<std::mutex> guard(oneLaunchAtATime);
    gridDim = grid;
    blockDim = block;
    for (unsigned b = 0; b < grid.x * grid.y * grid.z; b++) {
      blockIdx = {b % grid.x, b / grid.x % grid.y, b / grid.x / grid.y};
      for (unsigned t = 0; t < block.x * block.y * block.z; t++) {
        threadIdx = {t % block.x, t / block.x % block.y, t / block.x / block.y};
        try {
          std::apply(entry, arguments);
        } catch (Exit) {
        }
      }
    }
  });
}

template <class... A> std::function<void()>* bindLaunch(void (*entry)(A...), const unsigned* sizes, void** parameters) {
  return bindLaunch(entry, sizes, parameters, std::index_sequence_for<A...>());
}

#define EXPORT(space, entry) \
  extern "C" void* bind_##entry(const unsigned* sizes, void** parameters) { return bindLaunch(space::entry, sizes, parameters); }

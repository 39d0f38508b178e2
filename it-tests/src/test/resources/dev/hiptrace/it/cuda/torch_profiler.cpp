// PyTorch's profiler and its NVTX ranges, which JavaCPP's binding cannot switch on.
#include <torch/csrc/autograd/profiler_kineto.h>

using torch::autograd::profiler::disableProfiler;
using torch::autograd::profiler::enableProfiler;
using torch::autograd::profiler::prepareProfiler;
using torch::profiler::impl::ActivityType;
using torch::profiler::impl::ProfilerConfig;
using torch::profiler::impl::ProfilerState;

// Between the last start and stop.
static int64_t kernels;
static int64_t kernels_ns;

// Copies and fills are events of the device too.
static bool is_kernel(const torch::autograd::profiler::KinetoEvent& event) {
  return event.deviceType() == c10::DeviceType::CUDA && event.name().rfind("Memcpy ", 0) != 0 &&
         event.name().rfind("Memset ", 0) != 0;
}

extern "C" {
// With the shapes of inputs, which makes the longest names.
int64_t start_nvtx() {
  enableProfiler(ProfilerConfig(ProfilerState::NVTX, true), {ActivityType::CPU});
  return 0;
}

// As Python's torch.profiler.profile() does by default.
int64_t start_profiler() {
  ProfilerConfig config(ProfilerState::KINETO);
  std::set<ActivityType> activities{ActivityType::CPU, ActivityType::CUDA};
  prepareProfiler(config, activities);
  enableProfiler(config, activities);
  return 0;
}

int64_t stop() {
  auto result = disableProfiler();
  kernels = kernels_ns = 0;
  for (const auto& event : result->events()) {
    if (is_kernel(event)) {
      kernels++;
      kernels_ns += event.durationNs();
    }
  }
  return 0;
}

int64_t profiled_kernels() { return kernels; }

int64_t profiled_kernels_ns() { return kernels_ns; }
}

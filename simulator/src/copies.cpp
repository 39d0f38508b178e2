// Asynchronous copies, served in submission order by one thread that stands in for the DMA engines.
#include <pthread.h>

#include <deque>
#include <functional>
#include <thread>
#include <vector>

#include "signals.h"
#include "work_log.h"

using namespace hsasim;

namespace {

struct Copy {
  std::vector<hsa_signal_t> dependencies;
  hsa_signal_t completion;
  std::function<void()> transfer;
};

class CopyEngine {
 public:
  CopyEngine() {
    std::thread([this] { run(); }).detach();
  }

  hsa_status_t submit(Copy copy) {
    std::lock_guard lock(mutex_);
    pending_.push_back(std::move(copy));
    changed_.notify_one();
    return HSA_STATUS_SUCCESS;
  }

 private:
  Copy take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !pending_.empty(); });
    Copy copy = std::move(pending_.front());
    pending_.pop_front();
    return copy;
  }

  void run() {
    pthread_setname_np(pthread_self(), "hsasim-copy");
    for (;;) {
      const Copy copy = take();
      for (hsa_signal_t dependency : copy.dependencies) waitForZero(dependency);
      const uint64_t start = nowNs();
      logWork("(DMA copy)");
      copy.transfer();
      completeOperation(copy.completion, start);
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Copy> pending_;
};

char* rowAddress(const hsa_pitched_ptr_t& image, const hsa_dim3_t& origin, size_t y, size_t z) {
  return static_cast<char*>(image.base) + origin.x + (origin.y + y) * image.pitch + (origin.z + z) * image.slice;
}

}  // namespace

hsa_status_t hsa_amd_memory_async_copy(void* dst, hsa_agent_t, const void* src, hsa_agent_t, size_t size,
                                       uint32_t count, const hsa_signal_t* dependencies, hsa_signal_t completion) {
  return immortal<CopyEngine>().submit(
      {{dependencies, dependencies + count}, completion, [=] { std::memmove(dst, src, size); }});
}

hsa_status_t hsa_amd_memory_async_copy_on_engine(void* dst, hsa_agent_t dstAgent, const void* src, hsa_agent_t srcAgent,
                                                 size_t size, uint32_t count, const hsa_signal_t* dependencies,
                                                 hsa_signal_t completion, hsa_amd_sdma_engine_id_t, bool) {
  return hsa_amd_memory_async_copy(dst, dstAgent, src, srcAgent, size, count, dependencies, completion);
}

hsa_status_t hsa_amd_memory_async_copy_rect(const hsa_pitched_ptr_t* dst, const hsa_dim3_t* dstOrigin,
                                            const hsa_pitched_ptr_t* src, const hsa_dim3_t* srcOrigin,
                                            const hsa_dim3_t* range, hsa_agent_t, hsa_amd_copy_direction_t,
                                            uint32_t count, const hsa_signal_t* dependencies, hsa_signal_t completion) {
  auto transfer = [to = *dst, toOrigin = *dstOrigin, from = *src, fromOrigin = *srcOrigin, extent = *range] {
    for (size_t z = 0; z < extent.z; ++z) {
      for (size_t y = 0; y < extent.y; ++y) {
        std::memmove(rowAddress(to, toOrigin, y, z), rowAddress(from, fromOrigin, y, z), extent.x);
      }
    }
  };
  return immortal<CopyEngine>().submit({{dependencies, dependencies + count}, completion, transfer});
}

hsa_status_t hsa_amd_memory_copy_engine_status(hsa_agent_t, hsa_agent_t, uint32_t* freeEngines) {
  return answer<uint32_t>(freeEngines, HSA_AMD_SDMA_ENGINE_0 | HSA_AMD_SDMA_ENGINE_1);
}

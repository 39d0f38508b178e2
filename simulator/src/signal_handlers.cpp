// The single thread that runs handlers registered with hsa_amd_signal_async_handler.
#include <pthread.h>

#include <algorithm>
#include <list>
#include <thread>

#include "signals.h"

using namespace hsasim;

namespace {

struct Watch {
  Signal* signal;
  hsa_signal_condition_t condition;
  hsa_signal_value_t operand;
  hsa_amd_signal_handler handler;
  void* argument;
};

class HandlerThread {
 public:
  HandlerThread() {
    std::thread([this] { run(); }).detach();
  }

  void add(const Watch& watch) {
    std::lock_guard lock(mutex_);
    ++watch.signal->handlerCount;
    watches_.push_back(watch);
    changed_.notify_one();
  }

  void wake() {
    std::lock_guard lock(mutex_);
    changed_.notify_one();
  }

 private:
  Watch takeReady() {
    std::unique_lock lock(mutex_);
    for (;; changed_.wait(lock)) {
      auto ready = std::find_if(watches_.begin(), watches_.end(), [](const Watch& watch) {
        return satisfies(watch.signal->load(), watch.condition, watch.operand);
      });
      if (ready == watches_.end()) continue;
      const Watch watch = *ready;
      watches_.erase(ready);
      --watch.signal->handlerCount;
      return watch;
    }
  }

  // HSASIM_HANDLER_DELAY_US holds each handler back, which exposes code that assumes it has already run.
  void run() {
    pthread_setname_np(pthread_self(), "hsasim-handler");
    const std::chrono::microseconds delay(envNumber("HSASIM_HANDLER_DELAY_US", 0));
    for (;;) {
      const Watch watch = takeReady();
      std::this_thread::sleep_for(delay);
      if (watch.handler(watch.signal->load(), watch.argument)) add(watch);
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Watch> watches_;
};

}  // namespace

void hsasim::wakeHandlerThread() { immortal<HandlerThread>().wake(); }

hsa_status_t hsa_amd_signal_async_handler(hsa_signal_t signal, hsa_signal_condition_t condition,
                                          hsa_signal_value_t operand, hsa_amd_signal_handler handler, void* argument) {
  immortal<HandlerThread>().add({&fromHandle<Signal>(signal), condition, operand, handler, argument});
  return HSA_STATUS_SUCCESS;
}

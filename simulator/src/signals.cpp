#include "signals.h"

#include <deque>

using namespace hsasim;

namespace {

// A waiter may destroy a signal while the thread that completed it is still inside notify(),
// so destroyed signals are reused and never freed.
struct SpareSignals {
  std::mutex mutex;
  std::deque<Signal*> signals;
};

Signal* takeSignal() {
  auto& spare = immortal<SpareSignals>();
  std::lock_guard lock(spare.mutex);
  if (spare.signals.empty()) return new Signal;
  Signal* signal = spare.signals.front();
  spare.signals.pop_front();
  return signal;
}

template <typename Interval>
hsa_status_t answerInterval(hsa_signal_t handle, Interval* out) {
  const amd_signal_t& signal = fromHandle<Signal>(handle).abi;
  return answer(out, Interval{signal.start_ts, signal.end_ts});
}

}  // namespace

bool hsasim::satisfies(hsa_signal_value_t value, hsa_signal_condition_t condition, hsa_signal_value_t operand) {
  switch (condition) {
    case HSA_SIGNAL_CONDITION_EQ:
      return value == operand;
    case HSA_SIGNAL_CONDITION_NE:
      return value != operand;
    case HSA_SIGNAL_CONDITION_LT:
      return value < operand;
    case HSA_SIGNAL_CONDITION_GTE:
      return value >= operand;
  }
  return false;
}

void Signal::store(hsa_signal_value_t value) {
  {
    // Producers sharing a queue can ring its doorbell out of order; the highest index stands.
    std::lock_guard lock(mutex);
    if (abi.kind == AMD_SIGNAL_KIND_DOORBELL) value = std::max(value, load());
    __atomic_store_n(&abi.value, value, __ATOMIC_SEQ_CST);
  }
  notify();
}

void Signal::add(hsa_signal_value_t delta) {
  __atomic_fetch_add(&abi.value, delta, __ATOMIC_SEQ_CST);
  notify();
}

void Signal::notify() {
  // Taking the mutex orders this after a waiter that has read the old value and is about to sleep.
  { std::lock_guard lock(mutex); }
  changed.notify_all();
  if (handlerCount > 0) wakeHandlerThread();
}

void hsasim::waitForZero(hsa_signal_t signal) {
  if (signal.handle) fromHandle<Signal>(signal).waitUntil([](auto value) { return value == 0; });
}

void hsasim::completeOperation(hsa_signal_t handle, uint64_t startNs) {
  if (!handle.handle) return;
  Signal& signal = fromHandle<Signal>(handle);
  signal.abi.start_ts = startNs;
  signal.abi.end_ts = nowNs();
  signal.add(-1);
}

hsa_status_t hsa_signal_create(hsa_signal_value_t initial, uint32_t, const hsa_agent_t*, hsa_signal_t* out) {
  Signal* signal = takeSignal();
  signal->abi = {};
  signal->abi.kind = AMD_SIGNAL_KIND_USER;
  signal->abi.value = initial;
  return answer(out, toHandle<hsa_signal_t>(signal));
}

hsa_status_t hsa_amd_signal_create(hsa_signal_value_t initial, uint32_t, const hsa_agent_t*, uint64_t,
                                   hsa_signal_t* out) {
  return hsa_signal_create(initial, 0, nullptr, out);
}

hsa_status_t hsa_signal_destroy(hsa_signal_t signal) {
  if (!signal.handle) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  auto& spare = immortal<SpareSignals>();
  std::lock_guard lock(spare.mutex);
  spare.signals.push_back(&fromHandle<Signal>(signal));
  return HSA_STATUS_SUCCESS;
}

hsa_signal_value_t hsa_signal_load_relaxed(hsa_signal_t s) { return fromHandle<Signal>(s).load(); }
hsa_signal_value_t hsa_signal_load_scacquire(hsa_signal_t s) { return fromHandle<Signal>(s).load(); }
void hsa_signal_store_relaxed(hsa_signal_t s, hsa_signal_value_t v) { fromHandle<Signal>(s).store(v); }
void hsa_signal_store_screlease(hsa_signal_t s, hsa_signal_value_t v) { fromHandle<Signal>(s).store(v); }
void hsa_signal_silent_store_relaxed(hsa_signal_t s, hsa_signal_value_t v) { fromHandle<Signal>(s).store(v); }
void hsa_signal_add_relaxed(hsa_signal_t s, hsa_signal_value_t v) { fromHandle<Signal>(s).add(v); }
void hsa_signal_subtract_relaxed(hsa_signal_t s, hsa_signal_value_t v) { fromHandle<Signal>(s).add(-v); }

hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t signal, hsa_signal_condition_t condition,
                                             hsa_signal_value_t operand, uint64_t timeoutNs, hsa_wait_state_t) {
  return fromHandle<Signal>(signal).waitUntil([=](auto v) { return satisfies(v, condition, operand); }, timeoutNs);
}

hsa_status_t hsa_amd_signal_value_pointer(hsa_signal_t signal, volatile hsa_signal_value_t** out) {
  return answer(out, &fromHandle<Signal>(signal).abi.value);
}

// Every operation is timed, whether or not profiling was asked for.
hsa_status_t hsa_amd_profiling_set_profiler_enabled(hsa_queue_t*, int) { return HSA_STATUS_SUCCESS; }
hsa_status_t hsa_amd_profiling_async_copy_enable(bool) { return HSA_STATUS_SUCCESS; }

hsa_status_t hsa_amd_profiling_get_dispatch_time(hsa_agent_t, hsa_signal_t signal,
                                                 hsa_amd_profiling_dispatch_time_t* out) {
  return answerInterval(signal, out);
}

hsa_status_t hsa_amd_profiling_get_async_copy_time(hsa_signal_t signal, hsa_amd_profiling_async_copy_time_t* out) {
  return answerInterval(signal, out);
}

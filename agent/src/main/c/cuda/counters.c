#include "cuda/counters.h"

#include <sys/param.h>

#include "base/clock_offset.h"
#include "base/exit_gate.h"
#include "cuda/counter_sampler.h"
#include "cuda/counters_api.h"
#include "cuda/cupti_library.h"
#include "record/carriers.h"
#include "store/format.h"
#include "store/notices.h"
#include "store/rings.h"
#include "store/state.h"
#include "store/status.h"

/* CUPTI loses three samples wherever a batch is full, so a round is shorter than a batch. */
enum { MAX_DEVICES = 16, ROUND_MS = 30, LONGEST_SAMPLE_NS = 10 * COUNTER_INTERVAL_NS };

static const uint64_t START_WAIT_NS = 3 * NS_PER_S;

typedef enum { DEVICE_UNUSED, DEVICE_WANTED, DEVICE_READY, DEVICE_REFUSED } DeviceState;

typedef struct {
  _Atomic DeviceState state;
  CounterSampler sampler;
  bool is_running;
  /* Of the last sample in this window, or zero. */
  uint64_t end_ns;
} Device;

static Device devices[MAX_DEVICES];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Ring ring;
static _Atomic int64_t wall_offset_ns;
static atomic_bool is_switched_off;

/* For the benchmark, which compares spells with and without counters in one process. */
EXPORTED void hiptrace_switch_counters(uint64_t on) { is_switched_off = !on; }

static uint64_t wall_ns(void) { return clock_ns(CLOCK_REALTIME); }

/* CUPTI stamps with the wall clock, unless it has been given ours. The two are decades apart. */
static uint64_t on_trace_clock(uint64_t time_ns) {
  const int64_t if_wall_ns = (int64_t)time_ns + wall_offset_ns;
  return if_wall_ns > 0 ? (uint64_t)if_wall_ns : time_ns;
}

/* A ratio of nothing to nothing is not a number. */
static uint64_t whole(double value) { return value > 0 ? (uint64_t)(value + 0.5) : 0; }

static void write_reading(const CounterReading* reading, void* context) {
  Device* device = context;
  const uint64_t begin_ns = on_trace_clock(reading->begin_ns), duration_ns = reading->end_ns - reading->begin_ns;
  /* The first after a start has no begin of its own. */
  if (!duration_ns || duration_ns > LONGEST_SAMPLE_NS) return;
  if (device->end_ns && begin_ns > device->end_ns && begin_ns < now_ns()) {
    const uint64_t usual_ns = MAX(duration_ns, (uint64_t)COUNTER_INTERVAL_NS);
    const uint64_t missing = (begin_ns - device->end_ns + usual_ns / 2) / usual_ns;
    for (uint64_t i = 0; i < missing; i++) status_left_out(STATUS_LEFT_OUT_COUNTER_SAMPLES);
  }
  device->end_ns = begin_ns + duration_ns;
  uint64_t fields[] = {[FIELD_BEGIN_NS] = begin_ns,
                       [FIELD_DURATION_NS] = duration_ns,
                       [FIELD_DEVICE] = (uint64_t)(device - devices) + 1,
                       [FIELD_EVENT_KIND] = EVENT_COUNTERS,
                       [FIELD_COUNTER_PCIE_READ_BYTES] = whole(reading->values[METRIC_PCIE_READ]),
                       [FIELD_COUNTER_PCIE_WRITE_BYTES] = whole(reading->values[METRIC_PCIE_WRITE])};
  for (int unit = 0; unit < METRIC_PCIE_READ; unit++) {
    fields[FIELD_COUNTER_SHARES + unit] = whole(reading->values[unit] * 100);
  }
  ring_write(&ring, RECORD_DEVICE_EVENT, fields, COUNT_OF(fields), NULL);
}

static void refuse(Device* device, int result) {
  if (result == ERROR_NO_PRIVILEGE) {
    warn(
        "counters=on is denied access to GPU %td's counters; run as root or with CAP_SYS_ADMIN, or load the nvidia "
        "module with NVreg_RestrictProfilingToAdminUsers=0. Everything else is traced.",
        device - devices);
  } else {
    warn(
        "counters=on cannot sample GPU %td (%s); it needs Turing or later, and no other profiler or DCGM on that GPU. "
        "Everything else is traced.",
        device - devices, cupti_error(result));
  }
  device->state = DEVICE_REFUSED;
}

static int set_running(Device* device, bool on) {
  if (device->is_running == on) return 0;
  device->is_running = on;
  return counter_sampler_switch(&device->sampler, on);
}

static int follow_window(Device* device) {
  const bool on = tracing != TRACING_OFF && !is_switched_off;
  if (device->is_running) {
    if (!on) set_running(device, false);
    /* After an overflow only a new start brings samples. The next one shows how many are missing. */
    if (counter_sampler_read(&device->sampler, write_reading, device)) set_running(device, false);
  }
  if (!on) device->end_ns = 0;
  return set_running(device, on);
}

static void serve(Device* device) {
  const DeviceState state = device->state;
  if (state != DEVICE_WANTED && state != DEVICE_READY) return;
  int result = state == DEVICE_WANTED ? counter_sampler_open(&device->sampler, (size_t)(device - devices)) : 0;
  /* CUPTI has loaded libraries, which have exit handlers. */
  if (state == DEVICE_WANTED) exit_gate_arm();
  if (!result) result = follow_window(device);
  if (result) return refuse(device, result);
  device->state = DEVICE_READY;
}

void counters_collect(void) {
  pthread_mutex_lock(&lock);
  clock_offset_measure(&wall_offset_ns, wall_ns);
  for (Device* device = devices; device < devices + MAX_DEVICES; device++) serve(device);
  pthread_mutex_unlock(&lock);
}

static void* sample(void* unused) {
  own_call_begin();
  while (trace_is_open() && exit_gate_enter()) {
    counters_collect();
    exit_gate_leave();
    sleep_ms(ROUND_MS);
  }
  return NULL;
}

static void start_thread(void) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, sample, NULL) == 0) {
    pthread_detach(thread);
  } else {
    warn("counters=on cannot start its thread; everything else is traced.");
  }
}

FEW_CALLS void counters_before_work(uint64_t device) {
  static atomic_bool has_thread, has_too_many;
  if (!device || !counter_sampler_is_bound()) return;
  if (device > MAX_DEVICES) {
    if (!atomic_exchange(&has_too_many, true)) warn("counters=on samples only the first %d GPUs.", MAX_DEVICES);
    return;
  }
  _Atomic DeviceState* state = &devices[device - 1].state;
  if (*state != DEVICE_UNUSED || !atomic_compare_exchange_strong(state, &(DeviceState){DEVICE_UNUSED}, DEVICE_WANTED)) {
    return;
  }
  if (!atomic_exchange(&has_thread, true)) start_thread();
  for (const uint64_t deadline_ns = now_ns() + START_WAIT_NS; *state == DEVICE_WANTED && now_ns() < deadline_ns;) {
    sleep_ms(1);
  }
}

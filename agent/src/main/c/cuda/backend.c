#include "cuda/backend.h"

#include <dlfcn.h>
#include <stdio.h>

#include "base/exit_gate.h"
#include "base/libraries.h"
#include "base/settings.h"
#include "cuda/activity.h"
#include "cuda/calls.h"
#include "cuda/counter_sampler.h"
#include "cuda/counters.h"
#include "cuda/cupti_api.h"
#include "cuda/cupti_library.h"
#include "cuda/driver.h"
#include "cuda/pc_sampling.h"
#include "cuda/queries.h"
#include "cuda/switches.h"
#include "record/backend.h"
#include "record/carriers.h"
#include "record/devices.h"
#include "record/launches.h"
#include "store/definitions.h"
#include "store/format.h"
#include "store/notices.h"
#include "store/state.h"
#include "store/status.h"
#include "store/windows.h"

/* Less than the two seconds for which the session waits. */
static const uint64_t FLUSH_WAIT_NS = 1700 * NS_PER_MS;

static DeviceQueries devices;
static atomic_bool driver_sought, subscribed;

/* CUDA's runtime opens the driver inside its first call, too late to be hooked. This opens the driver as soon as a
 * library with a runtime in it is loaded, and initialises nothing. */
static void anticipate_driver(void) {
  /* The runtime is mostly linked statically, and then exports nothing. Few other libraries import mkfifo, so few are
   * searched for the driver's name. */
  static const char DRIVER[] = "libcuda.so.1";
  if (driver_sought || !libraries_hold_text("mkfifo", DRIVER)) return;
  if (!dlopen(DRIVER, RTLD_LAZY | RTLD_LOCAL)) dlerror();
  driver_sought = true;
}

/* The driver allows this at any time: until its start is over, and after its end, it returns an error. */
static bool is_initialised(void) { return devices.count && devices.count(&(int){0}) == 0; }

static void window_changed(void) {
  /* Stopping is left to the tick, so that an application that pauses often does not pay for it each time. */
  if (subscribed && tracing != TRACING_OFF) cuda_start_recording();
}

static bool subscribe(void* driver, int driver_version) {
  /* Such a tool subscribes when CUDA is initialised, and would find the subscription taken. */
  const char* injected = getenv("CUDA_INJECTION64_PATH");
  const bool is_reserved = injected && *injected;
  void* library = is_reserved ? NULL : cupti_load(driver_version);
  if (!is_reserved && !library) return false;
  int result = is_reserved ? ERROR_SECOND_SUBSCRIBER : cuda_subscribe(driver);
  if (result == ERROR_SECOND_SUBSCRIBER) {
    warn("another profiler has CUPTI's one subscription, so CUDA is not traced; to work beside it, use mode=annotate.");
  } else if (result) {
    warn("CUPTI does not start (%s), so CUDA is not traced; name one that suits the driver with cupti=PATH.",
         cupti_error(result));
  }
  if (result) return false;
  if (settings.record_ops && (result = cupti_activity_open())) {
    status_set(STATUS_GAP_CUT_SHORT, 1);
    warn("CUPTI does not report the GPU's work (%s); only calls are traced.", cupti_error(result));
  }
  if (settings.pc_sampling && !pc_sampling_open(library)) {
    warn("pcSampling needs CUPTI 12.4 or later; everything else is traced.");
  }
  if (settings.counters && !counter_sampler_bind(library)) {
    warn("counters=on needs CUPTI 12.6 or later; everything else is traced.");
  }
  return true;
}

static void define_runtime(int version, const char* path) {
  char text[24], cupti_text[16] = "";
  uint32_t cupti_version;
  snprintf(text, sizeof text, "%d.%d", version / 1000, version % 1000 / 10);
  if (subscribed && !cupti.version(&cupti_version)) snprintf(cupti_text, sizeof cupti_text, "%u", cupti_version);
  define_properties(DEFINITION_RUNTIME, "name", CUDA.runtime_name, "version", version ? text : "unknown", "library",
                    path, "simulated", "false", "cuptiVersion", cupti_text, NULL);
}

static void hook(void* driver, const char* path) {
  const bool outer = own_call_begin();
  driver_sought = true;
  devices = (DeviceQueries){dlsym(driver, "cuDeviceGetCount"), dlsym(driver, "cuDeviceGetName"),
                            dlsym(driver, "cuDeviceGetPCIBusId"), dlsym(driver, "cuDeviceTotalMem_v2"),
                            dlsym(driver, "cuDeviceCanAccessPeer")};
  int (*ask_version)(int* version) = dlsym(driver, CUDA.symbol);
  int version = 0;
  ask_version(&version);
  if (!settings.annotate_only) {
    const bool was_in_use = is_initialised();
    subscribed = subscribe(driver, version);
    if (!subscribed) {
      status_set(STATUS_GAP_CUT_SHORT, 1);
    } else if (was_in_use) {
      status_set(STATUS_GAP_BEFORE_HOOK, 1);
      notice("CUDA was in use before it was hooked; to trace it from its first call, start with preload=%s", path);
    }
    window_changed();
  }
  define_runtime(version, path);
  own_call_end(outer);
}

static void tick(void) {
  static bool described;
  if (!subscribed) return;
  if (!described && is_initialised()) {
    devices_describe(CUDA.runtime_name, &devices, cuda_device_details);
    described = true;
  }
  /* First, since migrations that have not been fetched are lost when their records go off. */
  cupti_activity_flush(FLUSH_FINISHED);
  if (tracing == TRACING_OFF) {
    cuda_stop_recording();
  } else {
    cuda_start_recording();
  }
  queries_drop_frequent();
}

/* This waits, and never synchronises: that would spoil an open capture, and hang behind an endless kernel. */
static void flush(LaunchWait wait) {
  if (!subscribed) return;
  const uint64_t deadline_ns = now_ns() + FLUSH_WAIT_NS;
  cupti_activity_flush(FLUSH_FINISHED);
  while (launches_are_due(&wait) && !exit_gate_is_closed() && now_ns() < deadline_ns) {
    sleep_ms(1);
    cupti_activity_flush(FLUSH_FINISHED);
  }
  counters_collect();
  /* One unfinished op holds back the finished ones in its buffer. Forcing them out gives it up for good. */
  if (windows_are_held()) cupti_activity_flush(FLUSH_FORCED);
}

const Backend CUDA = {.symbol = "cuDriverGetVersion",
                      .runtime_name = "CUDA",
                      .hook = hook,
                      .anticipate = anticipate_driver,
                      .tick = tick,
                      .flush = flush,
                      .window_changed = window_changed};

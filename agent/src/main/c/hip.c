#include "hip.h"

#include <dlfcn.h>
#include <stdio.h>

#include "backends.h"
#include "definitions.h"
#include "exit_gate.h"
#include "forwarding.h"
#include "open_files.h"
#include "session.h"

enum { UNCHECKED, USABLE, UNUSABLE };

HipFunctions hip;
HipRelease hip_release;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int usability;
static atomic_bool slot_is_ours;
static const char* library_path;
static void* _Atomic library_base;
static bool simulated;

EVERY_CALL static int on_hip(uint32_t domain, uint32_t operation, void* data) {
  if (domain == HIP_DOMAIN_API) return hip_on_call(operation, data);
  return domain == HIP_DOMAIN_OPS && usability == USABLE ? hip_on_op(operation, data) : HIP_DECLINE;
}

static void define_runtime(int version) {
  char text[48];
  snprintf(text, sizeof text, "%d.%d.%d", version / 10000000, version / 100000 % 100, version % 100000);
  define_properties(DEFINITION_RUNTIME, "name", HIP.runtime_name, "version", version ? text : "unknown", "library",
                    library_path, "simulated", simulated ? "true" : "false", NULL);
  const char* preview = getenv("DEBUG_HIP_7_PREVIEW");
  hip_release = hip_release_of(version, preview && strcmp(preview, "0") != 0);
  if (!hip_release.supported && !settings.annotate_only) {
    status_set(STATUS_GAP_CUT_SHORT, 1);
    warn("HIP %s is a release whose tracer structures are not known (6.0 to 7.18 are); its calls are not traced.",
         text);
  }
}

FEW_CALLS static void check_version(void) {
  pthread_mutex_lock(&lock);
  if (usability == UNCHECKED) {
    int version = 0;
    hip.version(&version);
    exit_gate_arm();
    define_runtime(version);
    if (hip_release.supported && !settings.annotate_only && !status_get(STATUS_GAP_BEFORE_HOOK)) hip_compiler_warm_up();
    hip_ops_tick();
    usability = hip_release.supported ? USABLE : UNUSABLE;
  }
  pthread_mutex_unlock(&lock);
}

bool hip_is_usable(void) {
  if (usability == UNCHECKED) {
    const bool outer = own_call_begin();
    /* After a late hook an error may be waiting for the application, and asking would clear it. */
    if (!status_get(STATUS_GAP_BEFORE_HOOK) || hip.peek_error() == 0) check_version();
    own_call_end(outer);
  }
  return usability == USABLE;
}

bool hip_is_hooked(void) { return slot_is_ours && usability != UNUSABLE; }

uint32_t hip_api_at(void* function) {
  Dl_info found;
  if (!slot_is_ours || !dladdr(function, &found) || found.dli_fbase != library_base || !found.dli_sname) return 0;
  for (uint32_t api = 1; api < HIP_MAX_APIS; api++) {
    if (strcmp(hip.api_name(api), found.dli_sname) == 0) return api;
  }
  return 0;
}

/* ROCr cannot be asked: while it starts it already counts as open, and a query then divides by zero or aborts. */
static bool has_opened_driver(void) { return open_files_include((const char*[]){"/dev/kfd", "/dev/dxg", NULL}); }

/* From then on a call to HIP initialises nothing that the application has not. It waits until HIP's start is over, and
 * only after such a call may ROCr be used. */
static bool has_begun_to_start(void) {
  enum { LOOK_SHARE = 1000 };
  static uint64_t next_look_ns;
  if (usability != UNCHECKED) return true;
  const uint64_t begin_ns = now_ns();
  if (begin_ns < next_look_ns) return false;
  if (has_opened_driver()) return true;
  next_look_ns = begin_ns + (now_ns() - begin_ns) * LOOK_SHARE;
  return false;
}

static void hook(void* library, const char* path) {
  hip = (HipFunctions){
      .register_tracer = dlsym(library, HIP.symbol),
      .api_name = dlsym(library, "hipApiName"),
      .kernel_name = dlsym(library, "hipKernelNameRef"),
      .kernel_name_of_stub = dlsym(library, "hipKernelNameRefByPtr"),
      .stream_device = dlsym(library, "hipGetStreamDeviceId"),
      .version = dlsym(library, "hipRuntimeGetVersion"),
      .peek_error = dlsym(library, "hipPeekAtLastError"),
      .take_call_error = dlsym(library, "hipExtGetLastError"),
      .set_device = dlsym(library, "hipSetDevice"),
      .synchronize_device = dlsym(library, "hipDeviceSynchronize"),
      .is_capturing = dlsym(library, "hipStreamIsCapturing"),
      .exchange_capture_mode = dlsym(library, "hipThreadExchangeStreamCaptureMode"),
      .launch_host_function = dlsym(library, "hipLaunchHostFunc"),
      .hsa_system_info = dlsym(library, "hsa_system_get_info"),
      .devices = {dlsym(library, "hipGetDeviceCount"), dlsym(library, "hipDeviceGetName"),
                  dlsym(library, "hipDeviceGetPCIBusId"), dlsym(library, "hipDeviceTotalMem"),
                  dlsym(library, "hipDeviceCanAccessPeer")},
  };
  library_path = path;
  simulated = dlsym(library, "hsasim_version") != NULL;
  if (settings.annotate_only) return;
  if (!hip.api_name || !hip.version || !hip.peek_error || !hip.stream_device || !hip.devices.count) {
    define_runtime(0);
    return;
  }
  Dl_info found;
  if (dladdr(hip.register_tracer, &found)) library_base = found.dli_fbase;
  if (has_opened_driver()) {
    status_set(STATUS_GAP_BEFORE_HOOK, 1);
    notice("HIP was in use before it was hooked; to trace it from its first call, start with preload=%s", path);
  }
  if (settings.pc_sampling) warn("pcSampling is not supported on AMD GPUs; everything else is traced.");
  if (forwards_ids())
    warn("roctracer is loaded too, and HIP has one tracer slot; to leave it free, use mode=annotate.");
  slot_is_ours = true;
  hip.register_tracer(on_hip);
}

/* The slot has no getter, so this makes a call and sees whether the callback comes. */
static void check_slot(void) {
  Carrier* current = carrier();
  if (!current) return;
  current->saw_callback = false;
  if (hip.devices.count(&(int){0}) != 0 || current->saw_callback) return;
  slot_is_ours = false;
  status_set(STATUS_GAP_CUT_SHORT, 1);
  warn(
      "another tracer has taken HIP's one tracer slot, so HIP is no longer traced; to work beside it, use "
      "mode=annotate.");
}

static void tick(void) {
  static bool described;
  if (!library_path || usability == UNUSABLE || (!slot_is_ours && !settings.annotate_only)) return;
  if (!has_begun_to_start()) return;
  if (slot_is_ours) check_slot();
  if (usability == UNCHECKED) check_version();
  if (!described && slot_is_ours) devices_describe(HIP.runtime_name, &hip.devices);
  described = true;
  hip_ops_tick();
}

const Backend HIP = {
    .symbol = "hipRegisterTracerCallback", .runtime_name = "HIP", .hook = hook, .tick = tick, .flush = hip_flush};

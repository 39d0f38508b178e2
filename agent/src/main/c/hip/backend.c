#include "hip/backend.h"

#include <dlfcn.h>

#include "base/open_files.h"
#include "base/settings.h"
#include "hip/agents.h"
#include "hip/api.h"
#include "hip/calls.h"
#include "hip/clocks.h"
#include "hip/flush.h"
#include "hip/library.h"
#include "hip/ops.h"
#include "hip/runtime.h"
#include "hip/twins.h"
#include "record/backend.h"
#include "record/devices.h"
#include "record/forwarding.h"
#include "store/format.h"
#include "store/notices.h"
#include "store/status.h"

static inline int on_hip(size_t copy, uint32_t domain, uint32_t operation, void* data) {
  if (domain == HIP_DOMAIN_API) return hip_on_call((uint32_t)copy * HIP_MAX_APIS, operation, data);
  return domain == HIP_DOMAIN_OPS && hip_copies[copy].usability == HIP_USABLE ? hip_on_op(operation, data)
                                                                              : HIP_DECLINE;
}

/* A callback is not told which copy calls it, so each copy has its own. */
EVERY_CALL static int on_first(uint32_t domain, uint32_t id, void* data) { return on_hip(0, domain, id, data); }
static int on_second(uint32_t domain, uint32_t id, void* data) { return on_hip(1, domain, id, data); }
static int on_third(uint32_t domain, uint32_t id, void* data) { return on_hip(2, domain, id, data); }
static int on_fourth(uint32_t domain, uint32_t id, void* data) { return on_hip(3, domain, id, data); }

static const HipTracer TRACERS[HIP_MAX_COPIES] = {on_first, on_second, on_third, on_fourth};

/* ROCr cannot be asked: while it starts it already counts as open, and a query then divides by zero or aborts. */
static bool has_opened_driver(void) { return open_files_include((const char*[]){"/dev/kfd", "/dev/dxg", NULL}); }

/* From then on a call to HIP initialises nothing that the application has not. It waits until HIP's start is over, and
 * only after such a call may ROCr be used. */
static bool has_begun_to_start(void) {
  enum { LOOK_SHARE = 1000 };
  static uint64_t next_look_ns;
  if (hip->usability != HIP_UNCHECKED) return true;
  /* The driver does not say which copy has opened it. */
  if (hip_copy_count > 1) return false;
  const uint64_t begin_ns = now_ns();
  if (begin_ns < next_look_ns) return false;
  if (has_opened_driver()) return true;
  next_look_ns = begin_ns + (now_ns() - begin_ns) * LOOK_SHARE;
  return false;
}

static bool has_what_is_needed(const HipLibrary* copy) {
  return copy->api_name && copy->version && copy->stream_device && copy->devices.count && copy->set_device &&
         copy->exchange_capture_mode && copy->is_capturing && copy->stream_flags && copy->query_stream &&
         copy->synchronize_stream && copy->allocate_host && copy->free_host && copy->pointer_attributes &&
         copy->graph_nodes && copy->node_type && copy->node_dependencies && copy->node_dependents &&
         copy->child_graph && copy->print_graph && copy->device_attribute && copy->function_attribute &&
         copy->stub_attributes && copy->blocks_of_function && copy->blocks_of_stub;
}

static bool any_copy_is_in_use(void) {
  for (size_t i = 0; i < hip_copy_count; i++) {
    if (hip_copies[i].usability == HIP_USABLE) return true;
  }
  return false;
}

static void take_slot(void* library) {
  if (!has_what_is_needed(hip)) {
    hip_runtime_define(0);
    return;
  }
  if (!any_copy_is_in_use() && has_opened_driver()) {
    status_set(STATUS_GAP_BEFORE_HOOK, 1);
    notice("HIP was in use before it was hooked; to trace it from its first call, start with preload=%s", hip->path);
  }
  if (hip == hip_copies && settings.pc_sampling) {
    warn("pcSampling is not supported on AMD GPUs; everything else is traced.");
  }
  if (hip == hip_copies && settings.counters) {
    warn("counters=on is not supported on AMD GPUs; everything else is traced.");
  }
  if (hip == hip_copies && forwards_ids()) {
    warn("roctracer is loaded too, and HIP has one tracer slot; to leave it free, use mode=annotate.");
  }
  hip_twins_bind(library);
  hip->slot_is_ours = true;
  hip->register_tracer(TRACERS[hip - hip_copies]);
}

static void hook(void* library, const char* path) {
  HipLibrary* outer = hip;
  if ((hip = hip_bind(library, path)) && !settings.annotate_only) take_slot(library);
  hip = outer;
}

static void check_slot(void) {
  if (hip_callback_comes()) return;
  hip->slot_is_ours = false;
  status_set(STATUS_GAP_CUT_SHORT, 1);
  warn(
      "another tracer has taken HIP's one tracer slot, so HIP is no longer traced; to work beside it, use "
      "mode=annotate.");
}

static void tick_copy(void) {
  static bool described;
  if (hip->usability == HIP_UNUSABLE || (!hip->slot_is_ours && !settings.annotate_only)) return;
  if (!has_begun_to_start()) return;
  if (hip->slot_is_ours) check_slot();
  if (hip->usability == HIP_UNCHECKED) hip_runtime_check();
  if (!described && hip->slot_is_ours) devices_describe(HIP.runtime_name, &hip->devices, hip_device_details);
  described = true;
  hip_clocks_measure();
  hip_ops_tick();
}

static void tick(void) {
  for (hip = hip_copies; hip < hip_copies + hip_copy_count; hip++) tick_copy();
}

const Backend HIP = {.symbol = HIP_TRACER_SYMBOL,
                     .runtime_name = "HIP",
                     .hook = hook,
                     .hooks_every_copy = true,
                     .tick = tick,
                     .flush = hip_flush};

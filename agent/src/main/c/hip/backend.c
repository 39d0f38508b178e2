#include "hip/backend.h"

#include <dlfcn.h>

#include "base/open_files.h"
#include "base/settings.h"
#include "hip/api.h"
#include "hip/calls.h"
#include "hip/clocks.h"
#include "hip/flush.h"
#include "hip/library.h"
#include "hip/ops.h"
#include "hip/runtime.h"
#include "record/backend.h"
#include "record/devices.h"
#include "record/forwarding.h"
#include "store/format.h"
#include "store/notices.h"
#include "store/status.h"

EVERY_CALL static int on_hip(uint32_t domain, uint32_t operation, void* data) {
  if (domain == HIP_DOMAIN_API) return hip_on_call(operation, data);
  return domain == HIP_DOMAIN_OPS && hip_usability == HIP_USABLE ? hip_on_op(operation, data) : HIP_DECLINE;
}

/* ROCr cannot be asked: while it starts it already counts as open, and a query then divides by zero or aborts. */
static bool has_opened_driver(void) { return open_files_include((const char*[]){"/dev/kfd", "/dev/dxg", NULL}); }

/* From then on a call to HIP initialises nothing that the application has not. It waits until HIP's start is over, and
 * only after such a call may ROCr be used. */
static bool has_begun_to_start(void) {
  enum { LOOK_SHARE = 1000 };
  static uint64_t next_look_ns;
  if (hip_usability != HIP_UNCHECKED) return true;
  const uint64_t begin_ns = now_ns();
  if (begin_ns < next_look_ns) return false;
  if (has_opened_driver()) return true;
  next_look_ns = begin_ns + (now_ns() - begin_ns) * LOOK_SHARE;
  return false;
}

static void hook(void* library, const char* path) {
  hip_bind(library);
  hip_runtime_found(path, dlsym(library, "hsasim_version") != NULL);
  if (settings.annotate_only) return;
  if (!hip.api_name || !hip.version || !hip.peek_error || !hip.stream_device || !hip.devices.count) {
    hip_runtime_define(0);
    return;
  }
  if (has_opened_driver()) {
    status_set(STATUS_GAP_BEFORE_HOOK, 1);
    notice("HIP was in use before it was hooked; to trace it from its first call, start with preload=%s", path);
  }
  if (settings.pc_sampling) warn("pcSampling is not supported on AMD GPUs; everything else is traced.");
  if (forwards_ids())
    warn("roctracer is loaded too, and HIP has one tracer slot; to leave it free, use mode=annotate.");
  hip_slot_is_ours = true;
  hip.register_tracer(on_hip);
}

static void check_slot(void) {
  if (hip_callback_comes()) return;
  hip_slot_is_ours = false;
  status_set(STATUS_GAP_CUT_SHORT, 1);
  warn(
      "another tracer has taken HIP's one tracer slot, so HIP is no longer traced; to work beside it, use "
      "mode=annotate.");
}

static void tick(void) {
  static bool described;
  if (hip_usability == HIP_UNUSABLE || (!hip_slot_is_ours && !settings.annotate_only)) return;
  if (!has_begun_to_start()) return;
  if (hip_slot_is_ours) check_slot();
  if (hip_usability == HIP_UNCHECKED) hip_runtime_check();
  if (!described && hip_slot_is_ours) devices_describe(HIP.runtime_name, &hip.devices);
  described = true;
  hip_clocks_measure();
  hip_ops_tick();
}

const Backend HIP = {
    .symbol = HIP_TRACER_SYMBOL, .runtime_name = "HIP", .hook = hook, .tick = tick, .flush = hip_flush};

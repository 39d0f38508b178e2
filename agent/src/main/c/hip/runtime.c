#include "hip/runtime.h"

#include <stdio.h>

#include "base/exit_gate.h"
#include "base/settings.h"
#include "hip/clocks.h"
#include "hip/compiler.h"
#include "hip/library.h"
#include "hip/releases.h"
#include "record/carriers.h"
#include "store/definitions.h"
#include "store/format.h"
#include "store/notices.h"
#include "store/status.h"

_Atomic HipUsability hip_usability;
HipRelease hip_release;
atomic_bool hip_slot_is_ours;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char* library_path;
static bool simulated;

void hip_runtime_found(const char* path, bool is_simulated) {
  library_path = path;
  simulated = is_simulated;
}

void hip_runtime_define(int version) {
  char text[48];
  snprintf(text, sizeof text, "%d.%d.%d", version / 10000000, version / 100000 % 100, version % 100000);
  define_properties(DEFINITION_RUNTIME, "name", "HIP", "version", version ? text : "unknown", "library", library_path,
                    "simulated", simulated ? "true" : "false", NULL);
  const char* preview = getenv("DEBUG_HIP_7_PREVIEW");
  hip_release = hip_release_of(version, preview && strcmp(preview, "0") != 0);
  if (!hip_release.supported && !settings.annotate_only) {
    status_set(STATUS_GAP_CUT_SHORT, 1);
    warn("HIP %s is a release whose tracer structures are not known (6.0 to 7.18 are); its calls are not traced.",
         text);
  }
}

FEW_CALLS void hip_runtime_check(void) {
  pthread_mutex_lock(&lock);
  if (hip_usability == HIP_UNCHECKED) {
    int version = 0;
    hip.version(&version);
    exit_gate_arm();
    hip_runtime_define(version);
    if (hip_release.supported && !settings.annotate_only && !status_get(STATUS_GAP_BEFORE_HOOK)) hip_compiler_warm_up();
    hip_clocks_measure();
    hip_usability = hip_release.supported ? HIP_USABLE : HIP_UNUSABLE;
  }
  pthread_mutex_unlock(&lock);
}

bool hip_is_usable(void) {
  if (hip_usability == HIP_UNCHECKED) {
    const bool outer = own_call_begin();
    /* After a late hook an error may be waiting for the application, and asking would clear it. */
    if (!status_get(STATUS_GAP_BEFORE_HOOK) || hip.peek_error() == 0) hip_runtime_check();
    own_call_end(outer);
  }
  return hip_usability == HIP_USABLE;
}

bool hip_is_hooked(void) { return hip_slot_is_ours && hip_usability != HIP_UNUSABLE; }

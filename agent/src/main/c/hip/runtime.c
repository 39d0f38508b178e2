#include "hip/runtime.h"

#include <stdio.h>

#include "base/exit_gate.h"
#include "base/settings.h"
#include "hip/agents.h"
#include "hip/clocks.h"
#include "hip/compiler.h"
#include "hip/errors.h"
#include "hip/library.h"
#include "hip/releases.h"
#include "record/carriers.h"
#include "store/definitions.h"
#include "store/format.h"
#include "store/notices.h"
#include "store/status.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void hip_runtime_define(int version) {
  char text[48];
  snprintf(text, sizeof text, "%d.%d.%d", version / 10000000, version / 100000 % 100, version % 100000);
  define_properties(DEFINITION_RUNTIME, "name", "HIP", "version", version ? text : "unknown", "library", hip->path,
                    "simulated", hip->is_simulated ? "true" : "false", NULL);
  hip->release = hip_release_of(version);
  if (settings.annotate_only) return;
  if (!hip->release.supported) {
    status_set(STATUS_GAP_CUT_SHORT, 1);
    warn("HIP %s is a release whose tracer structures are not known (6.0 to 7.18 are); its calls are not traced.",
         text);
  } else if (!hip->storage.has_errors) {
    notice("this HIP keeps its errors in a way that is not known, so calls from native code have no result");
  }
}

FEW_CALLS void hip_runtime_check(void) {
  pthread_mutex_lock(&lock);
  if (hip->usability == HIP_UNCHECKED) {
    const bool outer = own_call_begin();
    /* Another tool would record the calls that fail. */
    if (!settings.annotate_only) hip_errors_find();
    const HipOwnCall own = hip_own_call_begin();
    int version = 0;
    hip->version(&version);
    if (hip_release_of(version).supported && !settings.annotate_only) hip_agents_find();
    hip_own_call_end(own);
    exit_gate_arm();
    hip_runtime_define(version);
    const bool supported = hip->release.supported;
    if (supported && !settings.annotate_only && !status_get(STATUS_GAP_BEFORE_HOOK)) hip_compiler_warm_up();
    if (hip->release.demangles_packet_names && !settings.annotate_only) hip_compiler_find_demangler();
    hip_clocks_measure();
    hip->usability = supported ? HIP_USABLE : HIP_UNUSABLE;
    own_call_end(outer);
  }
  pthread_mutex_unlock(&lock);
}

bool hip_is_usable(void) {
  if (hip->usability == HIP_UNCHECKED) hip_runtime_check();
  return hip->usability == HIP_USABLE;
}

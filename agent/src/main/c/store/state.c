#include "store/state.h"

#include <stdio.h>
#include <unistd.h>

#include "store/format.h"
#include "store/status.h"

_Atomic Tracing tracing;

static atomic_bool is_open;
static char trace_folder[MAX_REASON_BYTES / 2];

void trace_mark_open(const char* folder) {
  snprintf(trace_folder, sizeof trace_folder, "%s", folder);
  is_open = true;
}

bool trace_is_open(void) { return is_open; }

bool trace_abandon(void) {
  const bool was_open = atomic_exchange(&is_open, false);
  tracing = TRACING_OFF;
  return was_open;
}

bool trace_cut_short(const char* reason) {
  if (!trace_abandon()) return false;
  status_set(STATUS_GAP_CUT_SHORT, 1);
  dprintf(STDERR_FILENO, "hiptrace: %s. Tracing is off.\n", reason);
  return true;
}

const char* trace_write_failure(int error, char reason[MAX_REASON_BYTES]) {
  char text[128];
  snprintf(reason, MAX_REASON_BYTES, "cannot write %s (%s)", trace_folder, strerror_r(error, text, sizeof text));
  return reason;
}

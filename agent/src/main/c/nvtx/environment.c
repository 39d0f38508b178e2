#include "nvtx/environment.h"

#include <unistd.h>

#include "nvtx/api.h"
#include "store/notices.h"

/* The probe's soname, under which the loader finds it although its file is gone. A child process finds nothing. */
#define OWN_NAME "libhiptrace.so"

const char* nvtx_other_tool(void) {
  const char* tool = getenv(NVTX_VARIABLE);
  return tool && *tool && strcmp(tool, OWN_NAME) != 0 ? tool : NULL;
}

void nvtx_invite(void) {
  const char* tool = nvtx_other_tool();
  if (tool) notice("%s names %s, so NVTX ranges go there and are not in this trace", NVTX_VARIABLE, tool);
  if (getenv(NVTX_VARIABLE)) return;
  /* setenv may free the array that another thread is reading. */
  size_t count = 0;
  while (environ && environ[count]) count++;
  char** larger = calloc(count + 2, sizeof *larger);
  if (!larger) return;
  if (count) memcpy(larger, environ, count * sizeof *larger);
  larger[count] = NVTX_VARIABLE "=" OWN_NAME;
  __atomic_store_n(&environ, larger, __ATOMIC_RELEASE);
}

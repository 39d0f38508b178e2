#include "nvtx/environment.h"

#include <unistd.h>

#include "nvtx/api.h"
#include "store/notices.h"

const char* nvtx_other_tool(void) {
  const char* tool = getenv(NVTX_VARIABLE);
  return tool && *tool && strcmp(tool, PROBE_SONAME) != 0 ? tool : NULL;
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
  larger[count] = NVTX_VARIABLE "=" PROBE_SONAME;
  __atomic_store_n(&environ, larger, __ATOMIC_RELEASE);
}

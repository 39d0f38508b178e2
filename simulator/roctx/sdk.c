/* librocprofiler-sdk-roctx: rocprofiler-sdk's generation, with profiler control and no hook for a tracer. */
#define _GNU_SOURCE
#include <unistd.h>

#include "ranges.h"

void report_call(Operation operation, const char* message, uint64_t id) { (void)operation, (void)message, (void)id; }

int roctxProfilerPause(uint64_t thread) {
  log_call(__func__, NULL, thread);
  return 0;
}

int roctxProfilerResume(uint64_t thread) {
  log_call(__func__, NULL, thread);
  return 0;
}

int roctxGetThreadId(uint64_t* thread) {
  *thread = gettid();
  log_call(__func__, NULL, *thread);
  return 0;
}

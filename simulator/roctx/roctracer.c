/* libroctx64: roctracer's generation, with one slot for a tracer's callback. */
#include "ranges.h"

enum { ACTIVITY_DOMAIN_ROCTX = 6 };

typedef struct {
  const char* message;
  uint64_t id;
} CallData;

typedef int (*Tracer)(uint32_t domain, uint32_t operation, void* data);

static _Atomic(Tracer) tracer;

void report_call(Operation operation, const char* message, uint64_t id) {
  const Tracer current = tracer;
  if (current) current(ACTIVITY_DOMAIN_ROCTX, operation, &(CallData){message, id});
}

void roctxRegisterTracerCallback(Tracer callback) { tracer = callback; }

uint32_t roctx_version_major(void) { return 4; }
uint32_t roctx_version_minor(void) { return 1; }

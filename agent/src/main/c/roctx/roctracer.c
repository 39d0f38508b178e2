#include "roctx/roctracer.h"

#include <dlfcn.h>

#include "record/backend.h"
#include "record/forwarding.h"

static void hook(void* library, const char* path) {
  void* pop = dlsym(library, "roctracer_activity_pop_external_correlation_id");
  if (pop) forwarding_offer_ids(dlsym(library, ROCTRACER.symbol), pop);
}

const Backend ROCTRACER = {.symbol = "roctracer_activity_push_external_correlation_id", .hook = hook};

/* The places are not exported, so each is found by calling its function. That call is left from the callback, which is
 * the first thing that HIP does in it. It has by then taken no lock, made no object and changed no last error. */
#include "hip/twins.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <stdio.h>

#include "base/libraries.h"
#include "hip/api.h"
#include "hip/library.h"

typedef struct Search {
  jmp_buf way_out;
  uint64_t correlation_id;
  const void* volatile site;
} Search;

/* Takes at least the registers and the stack that any of the functions does. */
typedef struct {
  uint64_t words[16];
} StackArguments;
typedef int AnyFunction(long, long, long, long, long, long, StackArguments);

__thread Search* hip_twin_search;

static struct { AnyFunction *plain, *twin; } pairs[HIP_MAX_COPIES * HIP_MAX_APIS];

/* Null for a function that has no twin, or none that can be told from it. */
static const void* _Atomic twin_sites[HIP_MAX_COPIES * HIP_MAX_APIS];
static const char NOT_SOUGHT;

void hip_twins_bind(void* library) {
  for (uint32_t id = 1; id < HIP_MAX_APIS; id++) {
    const uint32_t api = hip->first_api + id;
    const char* name = hip->api_name(id);
    if (strncmp(name, "hip", 3) != 0) continue;
    char twin_name[128];
    snprintf(twin_name, sizeof twin_name, "%s_spt", name);
    if ((pairs[api].twin = dlsym(library, twin_name)) && (pairs[api].plain = dlsym(library, name))) {
      twin_sites[api] = &NOT_SOUGHT;
    }
  }
  dlerror();
}

static void leave(uint32_t api, HipCallData* data) {
  hip_twin_search->site = __builtin_return_address(0);
  _longjmp(hip_twin_search->way_out, 1);
}

int hip_twins_accept(HipCallData* data) {
  /* HIP stores this for the commands that the thread makes next, which are the interrupted call's. */
  data->correlation_id = hip_twin_search->correlation_id;
  data->on_enter = leave;
  data->on_exit = NULL;
  return HIP_TRACE;
}

static const void* site_in(AnyFunction* function, uint64_t correlation_id) {
  Search search = {.correlation_id = correlation_id};
  hip_twin_search = &search;
  if (!_setjmp(search.way_out)) function(0, 0, 0, 0, 0, 0, (StackArguments){0});
  hip_twin_search = NULL;
  return search.site;
}

/* rocprofiler-sdk puts functions of its own around HIP's, and those must not be left halfway. */
static bool may_be_wrapped(void) {
  char** paths = libraries_naming("rocprofiler_force_configure");
  const bool found = !paths || *paths;
  for (char** path = paths; path && *path; path++) free(*path);
  free(paths);
  return found;
}

FEW_CALLS static const void* seek(uint32_t api, uint64_t correlation_id) {
  const void* site = may_be_wrapped() ? NULL : site_in(pairs[api].twin, correlation_id);
  /* A compiler may have merged the two places. */
  return twin_sites[api] = site && site != site_in(pairs[api].plain, correlation_id) ? site : NULL;
}

bool hip_is_twin(uint32_t api, uint64_t correlation_id, const void* site) {
  const void* known = atomic_load_explicit(&twin_sites[api], memory_order_relaxed);
  return site == (known == &NOT_SOUGHT ? seek(api, correlation_id) : known);
}

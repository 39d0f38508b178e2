/* The application's own roctx calls. There are two generations of the library: roctracer's, which has a hook, and
 * rocprofiler-sdk's, which has none but can pause a profiler. Java's calls are redirected to functions here. */
#pragma once

#include "record/backend.h"

extern const Backend ROCTX_CLASSIC, ROCTX_SDK;

/* Returns the function that Java should call in place of this one: the same, unless it is roctx's. */
void* roctx_redirect(void* function);

/* Loads a roctx library if one can be found by name, or beside the runtime at `runtime_path`, which may be null. */
void roctx_load(const char* runtime_path);

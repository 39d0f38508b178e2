/* The vendors' libraries that the probe hooks when it finds them in the process. */
#pragma once

#include <jni.h>

typedef struct {
  /* A function that only this library exports. */
  const char* symbol;
  /* Set for a GPU runtime: finding one opens the trace. */
  const char* runtime_name;
  /* Called once, on any thread. The library stays loaded. */
  void (*hook)(void* library, const char* path);

  /* The rest may be null. This one is called by the drain, some times a second. */
  void (*tick)(void);
  /* Asks for the ops of all work launched so far. It runs on a thread of its own, and may block. */
  void (*flush)(void);
  /* Tracing has gone on or off. Any thread, also inside the runtime's callback. */
  void (*window_changed)(void);
} Backend;

extern const Backend CUDA, HIP, NVTX, ROCTX_CLASSIC, ROCTX_SDK, ROCTRACER;

/* Hooks what has been loaded since the last call, and is quick if nothing has. `jni` is null if Java cannot be
 * called. It changes neither errno nor, unless it finds something, dlerror. */
void backends_discover(JNIEnv* jni);

bool backends_have_runtime(void);

void backends_tick(void);

/* Waits until the ops of all work launched so far are in the rings, or until the time is up. */
void backends_flush(uint64_t timeout_ns);

/* Marks this thread's calls to a vendor's library as the probe's own, until own_call_end is given the result. */
bool own_call_begin(void);
void own_call_end(bool outer);

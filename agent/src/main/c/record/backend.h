/* What a vendor's library needs from the probe. Each back end has one of these, and entry/backends.c lists them. */
#pragma once

#include "record/launches.h"

typedef struct {
  /* A function that only this library exports. */
  const char* symbol;
  /* Set for a GPU runtime: finding one opens the trace. */
  const char* runtime_name;
  /* Called once, on any thread. The library stays loaded. */
  void (*hook)(void* library, const char* path);
  /* The hook is also called for each further copy of the library, and passes over one that it knows. */
  bool hooks_every_copy;

  /* The rest may be null. This one is called by the drain, some times a second. */
  void (*tick)(void);
  /* Asks for the ops that are being waited for. It runs on a thread of its own, and may block. */
  void (*flush)(LaunchWait wait);
  /* Tracing has gone on or off. Any thread, also inside the runtime's callback. */
  void (*window_changed)(void);

  /* These two are called whether or not the library has been found: before each search, and as a runtime is hooked. */
  void (*anticipate)(void);
  void (*runtime_found)(const char* runtime_name, const char* path);
} Backend;

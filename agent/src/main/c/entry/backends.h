/* The vendors' libraries that the probe hooks when it finds them in the process. */
#pragma once

#include <jni.h>

/* Hooks what has been loaded since the last call, and is quick if nothing has. `jni` is null if Java cannot be
 * called. It changes neither errno nor, unless it finds something, dlerror. */
void backends_discover(JNIEnv* jni);

bool backends_have_runtime(void);

void backends_tick(void);

/* Waits until the ops of all work launched so far are in the rings, or until the time is up. What one flush has
 * waited for in vain, only the flush that ends the trace waits for again. */
void backends_flush(uint64_t timeout_ns);

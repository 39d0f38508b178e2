/* One round of samples: of the threads that feed a GPU, and, while those wait, of the threads that are busy. */
#pragma once

#include <jni.h>

/* When a round should have begun, and how far apart rounds are just now. */
typedef struct {
  uint64_t due_ns, interval_ns;
} Turn;

/* Returns how long it has been since the last GPU call, or UINT64_MAX if there has been none. Only the sampler's thread
 * may call this and the next. */
uint64_t samples_take(JNIEnv* jni, Turn turn);

/* For a round that is left out. No sample will stand for the time until now. */
void samples_skip(JNIEnv* jni);

/* Called after tracing has gone off. When it returns, no sample is being written. */
void samples_settle(void);

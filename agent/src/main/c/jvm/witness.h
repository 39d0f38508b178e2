/* A thread of the JVM's that asks it about other threads, for those that may not: attaching a library's worker to the
 * JVM would run Java in a vendor's callback. It starts with the first question. One thread at a time may ask. */
#pragma once

#include "jvm/feeders.h"

typedef struct {
  /* Zero if the thread has ended, or is in a native method of the JDK's. */
  uint32_t path;
  /* Of the virtual thread, if it carries one. */
  uint64_t thread_id;
  bool is_virtual;
  /* The function that it called through JNI; null if that is not known. */
  const void* function;
  /* Null if threads are not sampled. */
  Feeder* feeder;
} Sighting;

/* These wait for the answer, and return false if it does not come in time, as when a GC is held up. */

/* Has it call java_threads_list. */
bool witness_list_threads(void);

bool witness_walk(JNIEnv* thread, Sighting* sighting);

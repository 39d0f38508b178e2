/* A look at another Java thread: where it is, and what it does there. One thread at a time, with a local frame. */
#pragma once

#include "jvm/stacks.h"

typedef struct {
  Path path;
  HostState state;
  /* Labels: the thread's name, and the class of the java.util.concurrent lock that it waits for. */
  uint32_t thread_name, lock_name;
  bool is_virtual;
} Glimpse;

/* Called once. */
void glimpses_connect(JNIEnv* jni);

/* Whether this JVM stops every thread to walk the stack of one platform thread. */
bool glimpses_stop_all_threads(void);

/* Returns false if the thread has ended, is in no Java method, or would not hold still. */
bool glimpse_take(JNIEnv* jni, jthread thread, Glimpse* glimpse);

/* How long the application was held up by the glimpses since the last call, at most. */
uint64_t glimpses_take_stall_ns(void);

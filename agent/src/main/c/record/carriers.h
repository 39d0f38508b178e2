/* State for each OS thread. It is a carrier, since a virtual thread changes OS threads between two calls. */
#pragma once

#include <jni.h>

#include "base/quick_clock.h"
#include "jvm/stacks.h"
#include "record/call.h"
#include "record/memo.h"
#include "store/rings.h"

struct AppThread;

typedef struct Carrier {
  int tid;
  /* Set around the probe's own calls to a runtime or to roctx, which are not recorded. */
  bool in_own_call;
  /* An external id of ours is on the other tool's stack. */
  bool id_forwarded;
  /* The thread's errno, which a callback must leave as it was, and would otherwise ask libc for. */
  int* error_number;
  /* Stands for a thread that is not Java's. */
  struct AppThread* native_thread;
  /* Set while the thread is a platform thread of Java's, to spare each call two questions to the JVM. */
  JNIEnv* jni;
  struct AppThread* platform_thread;
  /* When the thread's name may be read again without a sign that it has changed. */
  uint64_t name_due_ns;
  QuickClock clock;
  Call call;
  uint64_t next_correlation_id;
  Prepared prepared;
  Ring ring;
  Memo memo;
  WalkCache walks;
  struct Carrier* next_free;
} Carrier;

extern __thread Carrier* current_carrier __attribute__((tls_model("initial-exec")));

Carrier* carrier_create(void);

/* Returns null if memory has run out. */
static inline Carrier* carrier(void) { return current_carrier ? current_carrier : carrier_create(); }

/* Names the function that is given the carrier of each OS thread that ends, before another thread gets it. */
void carriers_on_end(void (*finish)(Carrier* ended));

/* Marks this thread's calls to a vendor's library as the probe's own, until own_call_end is given the result. */
bool own_call_begin(void);
void own_call_end(bool outer);

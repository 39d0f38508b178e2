/* State for each thread. A virtual thread changes OS threads between two calls, so there are two kinds: what the
 * application sees as a thread, and the OS thread that carries it for now. */
#pragma once

#include <jni.h>

#include "attribution.h"
#include "calls.h"
#include "quick_clock.h"
#include "rings.h"
#include "stacks.h"

typedef struct Range Range;

typedef struct AppThread {
  /* The open scopes, written by Java: a hash of their call sites, with their number in the low bits. */
  uint64_t chain;
  /* Zero until thread_describe has named the thread. */
  uint64_t id;
  uint32_t name;
  bool is_virtual;
  _Atomic uint64_t last_call_ns;
  /* The definition of the application's open ranges. */
  uint32_t range_names;
  /* What the flags of its records begin as. */
  uint32_t flags;
  /* The innermost of external_ids. */
  uint64_t external_id;

  /* Guards the ranges, which are closed from another thread at exit. */
  SpinLock lock;
  Range* ranges;
  uint32_t range_count, range_capacity, last_token;
  /* Pushes past the limit, whose pops must close nothing. */
  uint32_t ranges_left_out;

  uint64_t* external_ids;
  uint32_t external_id_count;

  struct AppThread *next, *previous;
} AppThread;

enum { MAX_EXTERNAL_IDS = 64 };

typedef struct Carrier {
  int tid;
  /* Set around the probe's own calls to a runtime or to roctx, which are not recorded. */
  bool in_own_call;
  bool saw_callback;
  /* An external id of ours is on roctracer's stack. */
  bool id_forwarded;
  /* A CUDA call is being followed. Other threads read this. */
  atomic_bool awaits_return;
  /* How many CUDA calls the thread is in, followed or not. Other threads read this too. */
  _Atomic uint32_t cuda_depth;
  /* The thread's errno, which a callback must leave as it was, and would otherwise ask libc for. */
  int* error_number;
  /* Stands for a thread that is not Java's. */
  AppThread* native_thread;
  /* The API that Java is about to call and will give the result of, or zero. */
  uint32_t expected_api;
  /* Set while the thread is a platform thread of Java's, to spare each call two questions to the JVM. */
  JNIEnv* jni;
  AppThread* platform_thread;
  QuickClock clock;
  Call call;
  uint64_t next_correlation_id;
  Prepared prepared;
  Ring ring;
  Memo memo;
  WalkCache walks;
  struct Carrier *next_free, *older;
} Carrier;

extern __thread Carrier* current_carrier __attribute__((tls_model("initial-exec")));

/* Carriers are never freed, so any thread may follow `older` from here. */
extern Carrier* _Atomic newest_carrier;

Carrier* carrier_create(void);

/* Returns null if memory has run out. */
static inline Carrier* carrier(void) { return current_carrier ? current_carrier : carrier_create(); }

/* The running thread, as found once for each call. */
typedef struct Caller {
  Carrier* carrier;
  AppThread* thread;
  /* Not null only if the JVM may be called: on a Java thread, and not in a critical downcall. */
  JNIEnv* jni;
  bool is_java;
} Caller;

/* Returns false if memory has run out. */
bool caller_find(Caller* caller);

/* Under overflow=wait, waits for room for a record, unless that could hold up a GC. */
void caller_await_room(const Caller* caller);

/* The current Java thread's state; null if memory has run out. Only where the JVM may be called. */
AppThread* java_thread(JNIEnv* jni);

/* Fills the fields that say which thread this is, and which ids and ranges the application has open on it. */
void thread_describe(const Caller* caller, uint64_t* fields);

void thread_push_external_id(AppThread* thread, uint64_t id);
void thread_pop_external_id(AppThread* thread);

/* Called on a thread that is ending. */
void thread_end(AppThread* thread);

void threads_visit(void (*visit)(AppThread* thread));

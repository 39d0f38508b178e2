/* The Java threads that feed a GPU, platform and virtual, for the sampler to look at. */
#pragma once

#include <jvmti.h>

#include "base/settings.h"

enum { MAX_FEEDERS = 4096 };

/* A place in a fixed table, so a stale pointer to one is safe to read. Each has a cache line of its own. */
typedef struct __attribute__((aligned(64))) Feeder {
  /* Zero until it has made a call, or a native worker has made one for it. */
  _Atomic uint64_t last_call_ns;
  /* When it was listed, if that was ahead of its first call. */
  _Atomic uint64_t expected_ns;
  _Atomic uint64_t id;
  jweak thread;
  /* The thread has one share, and whoever holds it another. The last to let go frees the place. */
  atomic_int shares;
  /* It was listed by another thread, and so will not say when it ends. */
  atomic_bool is_adopted;
  struct Feeder* next_free;
} Feeder;

static inline bool feeders_are_wanted(void) { return settings.samples && settings.stacks != STACKS_OFF; }

/* Lists the current thread. Returns null if JNI may not be called just now. If the table is full, that is counted, and
 * the result is a place that nobody looks at. */
Feeder* feeders_add_current(JNIEnv* jni);

/* Lists the current thread ahead of its first call: a thread that is made for one request does its waiting then.
 * Returns null if no thread has used a GPU yet, or if many are listed. */
Feeder* feeders_expect_current(JNIEnv* jni);

/* Lists another thread, unless it is listed. Never returns null. */
Feeder* feeders_adopt(JNIEnv* jni, jthread thread);

static inline void feeder_note_call(Feeder* feeder, uint64_t time_ns) {
  atomic_store_explicit(&feeder->last_call_ns, time_ns, memory_order_relaxed);
}

/* For a thread that ends, once. */
void feeder_end(JNIEnv* jni, Feeder* feeder);

/* How many places have ever been used. */
size_t feeders_extent(void);
Feeder* feeder_at(size_t index);

/* Keeps `thread` and `id` as they are until feeder_release. Returns false for a free place. */
bool feeder_hold(Feeder* feeder);
void feeder_release(JNIEnv* jni, Feeder* feeder);

/* The time of its last call, or else since when one has been expected; zero if none is expected any more. */
uint64_t feeder_active_ns(const Feeder* feeder, uint64_t time_ns);

/* Whether this thread is listed and active. */
bool feeders_include(uint64_t id);

/* The latest call of any feeder, even one that has ended; zero if there has been none. */
uint64_t feeders_last_call_ns(void);

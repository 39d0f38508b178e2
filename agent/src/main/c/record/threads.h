/* State for what the application sees as a thread: a platform thread, a virtual one or a native one. */
#pragma once

#include <jni.h>

#include "base/stack_libraries.h"
#include "record/carriers.h"
#include "record/tags.h"

struct Feeder;
struct Range;

typedef struct AppThread {
  /* The open scopes, written by Java: a hash of their call sites, with their number in the low bits. */
  uint64_t chain;
  /* Written by Java around a direct call of a HIP function whose result it can give, and zero otherwise. */
  uint64_t awaited_api;
  Tags tags;
  /* Unlike this structure's address, it is never used again. */
  uint64_t serial;
  /* Zero until it is known. */
  uint64_t id;
  uint32_t name;
  bool is_named;
  bool is_virtual;
  _Atomic uint64_t last_call_ns;
  /* Its place among the threads that are sampled, from its first GPU call on at the latest. */
  struct Feeder* feeder;
  /* The definition of the application's open ranges. */
  uint32_t range_names;
  /* What the flags of its records begin as. */
  uint32_t flags;

  /* Guards the ranges, which are closed from another thread at exit. */
  SpinLock lock;
  struct Range* ranges;
  uint32_t range_count, range_capacity, last_token;
  /* Pushes past the limit, whose pops must close nothing. */
  uint32_t ranges_left_out;

  ContextText context;

  /* Only of a thread that has no Java frames. */
  uint64_t calls_as_worker;
  LibrarySet libraries;

  struct AppThread *next, *previous;
} AppThread;

_Static_assert(offsetof(AppThread, awaited_api) == offsetof(AppThread, chain) + 8, "as in HiptraceHooks");
_Static_assert(offsetof(AppThread, tags) == offsetof(AppThread, chain) + 16, "as in HiptraceTagWords");

/* The running thread, as found once for each call. */
typedef struct {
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

/* Notes that the current Java thread has been given another name. */
void thread_renamed(void);

/* Fills the fields that say which thread this is, and which ids and ranges the application has open on it. The
 * record's begin must be set. */
void thread_describe(const Caller* caller, uint64_t* fields);

/* On the thread itself. The result holds until the thread next asks. */
static inline Context* thread_own_context(AppThread* thread) {
  return tags_own_context(&thread->tags, &thread->context);
}

/* Gives the thread's context room, and returns where its text now lies; or else null. */
uint16_t* thread_reserve_context(AppThread* thread, size_t chars);

/* What the application has open on a thread. */
typedef struct {
  uint64_t external_id;
  uint32_t range_names, flags;
  /* The taker must release it. */
  Context* context;
} ThreadContext;

/* Of the Java thread with this id, on whose behalf a call is made at this time. Any thread may call. */
ThreadContext thread_context_of(uint64_t id, uint64_t time_ns);

/* The same for a sample that is taken at this time. */
ThreadContext thread_context_seen(uint64_t id, uint64_t time_ns);

/* Called on a thread that is ending, once it has no open range. */
void thread_free(AppThread* thread);

void threads_visit(void (*visit)(AppThread* thread));

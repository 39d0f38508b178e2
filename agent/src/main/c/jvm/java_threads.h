/* The JVM's platform threads, as a thread that is not Java's can see them. The list is kept only once it is wanted. */
#pragma once

#include <jni.h>

#include "jvm/frames.h"

/* A thread that was in a native call a moment ago. */
typedef struct {
  JNIEnv* jni;
  Anchor anchor;
  /* Differs for each thread, and from JDK 24 on for each virtual thread that it carries. */
  uint64_t identity;
  int tid;
  /* The lowest address of its stack. */
  const uint64_t* stack_end;
  /* A word that the visitor may keep with the thread. It is there only during the visit. */
  uint64_t* note;
} NativeCall;

/* Called once, after frames_connect. */
void java_threads_connect(void);

/* False on a JVM that does not describe its threads, where nothing else here may be called but the events. */
bool java_threads_are_visible(void);

/* Whether `identity` tells virtual threads apart. */
bool java_threads_show_virtual_ones(void);

/* The events of the current platform thread. The second comes after jvm_note_thread_end. */
void java_threads_note_start(JNIEnv* jni);
void java_threads_note_end(JNIEnv* jni);

/* Counts both events, on any JVM. */
uint64_t java_threads_changes(void);

/* Once the JVM is dying, it no longer tells of threads that end. */
void java_threads_forget(void);

/* Starts the list. Only where the JVM may be called. */
void java_threads_list(JNIEnv* jni);

bool java_threads_are_listed(void);

/* Whether the thread is still in a native call at that depth. Only during a visit. */
bool java_threads_is_in(const NativeCall* call);

/* No thread ends during a visit, so the visitor may read its stack, and must not wait for the JVM. */
void java_threads_visit(void (*visit)(const NativeCall* call, void* context), void* context);

/* Walks a Java thread's stack and turns it into a path. */
#pragma once

#include <jvmti.h>

#include "store/format.h"

typedef struct {
  uint32_t id;
  /* The frames that a scope could cover: those with bytecode, outside the JDK. */
  uint16_t app_frames;
  bool truncated;
} Path;

typedef struct {
  uint64_t key;
  Path path;
} CachedPath;

/* Each OS thread has its own, so it needs no lock. Entries are overwritten, never added to. */
typedef struct {
  CachedPath stacks[1024];
  CachedPath frames[2048];
  jvmtiFrameInfo walked[LAYOUT_MAX_PATH_FRAMES];
  /* Its frames and paths are defined out of the samples' allowance. */
  bool is_for_samples;
} WalkCache;

/* Changes when classes are retransformed, which changes both their scopes and what a bytecode index means. */
uint64_t stacks_generation(void);

/* Brackets a retransformation of the agent's own. */
void stacks_set_changing(bool changing);

bool stacks_are_changing(void);

/* Called for each class that anyone redefines, as a debugger does in a hot swap. */
void stacks_class_will_change(void);

/* Changes with each of those. The agent's own changes keep every line as it was. */
uint64_t stacks_last_foreign_change(void);

/* `skipped` counts innermost frames of the application's to leave out. */
Path stacks_walk(JNIEnv* jni, jthread thread, WalkCache* cache, unsigned skipped);

/* The same for the current thread. */
Path stacks_walk_own(JNIEnv* jni, WalkCache* cache, unsigned skipped);

/* The path of the frames that the caller has just put in `walked`, for a thread that cannot be walked twice. */
Path stacks_resolve(JNIEnv* jni, WalkCache* cache, jint count);

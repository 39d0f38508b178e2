/* What an OS thread remembers of its stack walks. */
#pragma once

#include "jvm/known_stacks.h"

/* What walks have shown about one chain of scopes and one kind of call. A path from here is inferred. */
typedef struct {
  uint64_t key;
  uint32_t path;
  /* Walks that must still agree before the chain may stand for its stack. */
  uint32_t doubt;
  uint8_t disagreements;
} Chain;

typedef struct {
  /* When the thread has earned the time that it has spent on walks. From then on it saves up. */
  int64_t even_at_ns;
  uint64_t calls_since_walk, last_walk_ns;
  /* Made at the first walk, and null if memory has run out. */
  KnownStacks* stacks;
  Chain chains[2048];
} Memo;

typedef struct {
  uint32_t path;
  /* FLAG_PATH_EXACT and FLAG_WALKED. */
  uint32_t flags;
} Attribution;

/* The path that Java had found for a critical downcall, in which the stack cannot be walked. */
typedef struct {
  Attribution attribution;
  uint64_t chain;
  uint64_t thread_serial;
  atomic_bool* reaches_gpu;
} Prepared;

/* What an OS thread remembers of its stack walks. */
#pragma once

/* What walks have shown about one chain of scopes and one kind of call. */
typedef struct {
  uint64_t key;
  uint32_t path;
  /* Walks that must still agree before the chain may stand for its stack. */
  uint32_t doubt;
  /* Where on the native stack the walks were made. Frames that no scope covers nearly always move it. */
  uint16_t stack_marks[4];
  uint8_t next_mark;
  uint8_t disagreements;
  /* Every frame of the application's had a scope. */
  bool complete;
  /* The flags of a call that is not walked, and is made at one of those places. */
  uint8_t flags;
} Chain;

typedef struct {
  /* When the thread has earned the time that it has spent on walks. From then on it saves up. */
  int64_t even_at_ns;
  uint64_t calls_since_walk;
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
  const void* thread;
  atomic_bool* reaches_gpu;
} Prepared;

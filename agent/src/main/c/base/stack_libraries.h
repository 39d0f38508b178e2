/* Which libraries' code a native stack is running. It looks for addresses among the stack's words, since another
 * thread's stack cannot be unwound, so a word that an earlier call left behind may add a library. One thread at a time.
 */
#pragma once

/* A bit for each library that has been seen on a worker's stack. The system's libraries and the GPU runtimes have none,
 * since they are on every stack. */
typedef uint64_t LibrarySet;

/* Of the calling thread, which is a worker. */
LibrarySet stack_libraries_of_worker(void);

LibrarySet stack_libraries_at(const void* code);

/* Grows when a library gets its bit, which outdates earlier sets. */
size_t stack_libraries_known(void);

typedef struct {
  LibrarySet libraries;
  /* The thread was blocked, so its call had got as far as it goes. */
  bool is_settled;
  /* It was blocked until another thread wakes it. */
  bool awaits_thread;
  bool has_only_system_code;
} NativeFrames;

/* Of a thread that lives, between the end of its stack and the place where it entered native code. */
NativeFrames stack_libraries_of(int tid, const uint64_t* end, const uint64_t* entry);

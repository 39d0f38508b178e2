/* The stacks that one OS thread has walked, each of which it can recognise in a few nanoseconds. */
#pragma once

#include <jni.h>

enum { MAX_KNOWN_STACKS = 1 << 12, MAX_KNOWN_WORDS = 1 << 16 };

typedef struct {
  uint64_t key;
  uint32_t first_word;
  uint16_t word_count;
  /* Every frame of the application's had a scope. */
  bool is_scoped;
  bool is_truncated;
  uint32_t path;
} KnownStack;

/* All zeros is an empty table. A full one starts afresh. */
typedef struct {
  uint32_t stack_count, word_count;
  KnownStack stacks[MAX_KNOWN_STACKS];
  uint32_t positions[MAX_KNOWN_WORDS];
  uint64_t values[MAX_KNOWN_WORDS];
} KnownStacks;

/* These are for the running thread's stack, where the JVM may be called. Equal stacks with different salts are apart.
 */

/* Returns null if it is not known. */
KnownStack* known_stacks_find(KnownStacks* known, JNIEnv* jni, uint64_t salt);

/* Returns the entry to fill, or null if the stack cannot be recognised. */
KnownStack* known_stacks_add(KnownStacks* known, JNIEnv* jni, uint64_t salt);

void known_stacks_prefetch(const KnownStacks* known, JNIEnv* jni, uint64_t salt);

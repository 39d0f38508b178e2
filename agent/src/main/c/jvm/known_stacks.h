/* The stacks that one OS thread has walked, each of which it can recognise in a few nanoseconds. */
#pragma once

#include <jni.h>

#include "jvm/frames.h"

enum { MAX_KNOWN_STACKS = 1 << 12, MAX_KNOWN_WORDS = 1 << 16 };

typedef struct {
  /* Its own, and that of the root of its tree. */
  uint64_t key, first_key;
  uint32_t first_word;
  uint16_t word_count;
  /* Every frame of the application's had a scope. */
  bool is_scoped;
  bool is_truncated;
  uint32_t path;
  /* The stack that was found after this one, the last time. */
  uint16_t next;
} KnownStack;

/* All zeros is an empty table. A full one starts afresh. */
typedef struct {
  uint32_t stack_count, word_count;
  /* The stack that was found last, and its next. */
  uint32_t last, expected;
  KnownStack stacks[MAX_KNOWN_STACKS];
  uint32_t positions[MAX_KNOWN_WORDS];
  uint64_t values[MAX_KNOWN_WORDS];
  /* Stacks whose outer frames cannot be read are known by their inner ones, and so may be mistaken for each other. */
  bool accepts_parts;
} KnownStacks;

/* These take the anchor of a thread that is in native code, or null. Equal stacks with different salts are apart. */

/* Returns null if it is not known. */
KnownStack* known_stacks_find(KnownStacks* known, const Anchor* anchor, uint64_t salt);

/* Returns the entry to fill, or null if the stack cannot be recognised. */
KnownStack* known_stacks_add(KnownStacks* known, JNIEnv* jni, const Anchor* anchor, uint64_t salt);

/* Starts to fetch what known_stacks_find will need. */
void known_stacks_prefetch(const KnownStacks* known);

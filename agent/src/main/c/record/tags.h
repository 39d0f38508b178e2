/* A thread's context and external id. Java keeps them, and shows the current ones here with plain stores. */
#pragma once

#include "store/contexts.h"

/* As in HiptraceTagWords. */
typedef struct {
  /* Odd while Java is writing. */
  _Atomic uint64_t version;
  _Atomic uint64_t context_chars, external_id, has_external_id;
  /* Written by the probe, so that Java can tell whether a record has taken the tags. */
  _Atomic uint64_t last_use_ns;
} Tags;

/* The context that was made of one version of the tags. */
typedef struct {
  uint64_t version;
  Context* context;
} ContextCopy;

typedef struct {
  /* UTF-16, with a zero after each key and each value. Java writes it. */
  uint16_t* chars;
  size_t capacity;
  /* The thread's own copy, and the one that other threads share. */
  ContextCopy own, seen;
} ContextText;

/* Returns false if Java was changing the tags meanwhile, which it cannot be on the calling thread. */
bool tags_copy_context(const Tags* tags, const uint16_t* chars, uint64_t version, ContextCopy* copy);

/* On the thread itself. The result holds until the thread next asks. */
static inline Context* tags_own_context(const Tags* tags, ContextText* text) {
  if (!atomic_load_explicit(&tags->context_chars, memory_order_relaxed)) return NULL;
  const uint64_t version = atomic_load_explicit(&tags->version, memory_order_relaxed);
  return version == text->own.version || tags_copy_context(tags, text->chars, version, &text->own) ? text->own.context
                                                                                                   : NULL;
}

static inline void tags_note_use(Tags* tags, uint64_t time_ns) {
  atomic_store_explicit(&tags->last_use_ns, time_ns, memory_order_relaxed);
}

void context_text_free(ContextText* text);

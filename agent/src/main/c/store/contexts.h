/* The keys and values that a thread had open, as a chunk states them. No table holds them: each lasts while a thread,
 * a range or a launch refers to it. Null is the empty context. Any thread may call. */
#pragma once

/* Twice what HiptraceTagStack lets a thread open, since closing one tag may uncover a longer value. */
enum { MAX_CONTEXT_CHARS = 2048, MAX_CONTEXT_BYTES = 3 * MAX_CONTEXT_CHARS };

typedef struct Context {
  _Atomic uint32_t references;
  uint32_t bytes;
  /* Of the text, and not zero. */
  uint64_t hash;
  /* UTF-8, with a zero after each key and each value. */
  char text[];
} Context;

/* From UTF-16, with one reference. Returns null, and counts it, if contexts take too much memory. */
Context* context_create(const uint16_t* chars, size_t count);

/* They take over half of the memory that they may. */
bool contexts_are_crowded(void);

void context_free(Context* context);

static inline uint64_t context_hash(const Context* context) { return context ? context->hash : 0; }

static inline Context* context_retain(Context* context) {
  if (context) atomic_fetch_add_explicit(&context->references, 1, memory_order_relaxed);
  return context;
}

static inline void context_release(Context* context) {
  if (context && --context->references == 0) context_free(context);
}

/* Makes `*holder` refer to another context. */
static inline void context_assign(Context** holder, Context* context) {
  if (*holder == context) return;
  context_release(*holder);
  *holder = context_retain(context);
}

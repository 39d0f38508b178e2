#include "record/tags.h"

SOME_CALLS bool tags_copy_context(const Tags* tags, const uint16_t* chars, uint64_t version, ContextCopy* copy) {
  if (version % 2) return false;
  if (version == copy->version) return tags->version == version;
  const size_t count = tags->context_chars;
  Context* context = count ? context_create(chars, count) : NULL;
#ifndef __SANITIZE_THREAD__
  atomic_thread_fence(memory_order_acquire);
#endif
  const bool is_whole = tags->version == version;
  context_release(is_whole ? copy->context : context);
  if (is_whole) *copy = (ContextCopy){version, context};
  return is_whole;
}

void context_text_free(ContextText* text) {
  context_release(text->own.context);
  context_release(text->seen.context);
  free(text->chars);
}

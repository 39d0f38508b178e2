/* Finds the words of the native stack that decide a thread's Java frames: each return address, which in compiled code
 * stands for all that is inlined there, and each interpreted frame's method and position. Where each word lies follows
 * from the words before it, so a stack with the same anchor and the same words is the same stack. */
#pragma once

#include <jni.h>

/* HotSpot's note of the innermost Java frame of a thread that has left Java. */
typedef struct {
  const uint64_t* sp;
  uint64_t pc;
  const uint64_t* fp;
} Anchor;

extern ptrdiff_t anchor_from_jni;

/* Called once, after jvm_connect. On a JVM that does not describe its stacks, the functions below tell nothing. */
void frames_connect(void);

/* Null if that is so. */
static inline const Anchor* frames_anchor(JNIEnv* jni) {
  return anchor_from_jni ? (const Anchor*)((const char*)jni + anchor_from_jni) : NULL;
}

typedef struct {
  /* Each word's distance from the anchor's sp. */
  uint32_t* positions;
  uint64_t* values;
  size_t capacity, count;
} Words;

/* Returns false, with the innermost words listed, if there are too many or a frame is of a kind that is not known. It
 * is safe with a copy of another thread's anchor, as long as that thread lives, even if it has moved on. */
bool frames_list_words(JNIEnv* jni, const Anchor* innermost, Words* words);

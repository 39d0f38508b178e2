#include "jvm/frames.h"

#include "jvm/code_cache.h"
#include "jvm/jvm.h"
#include "jvm/vm_tables.h"

/* In words from a frame pointer, on x86-64. The position in the bytecode is in one place on JDK 8, and another later.
 */
enum { SAVED_FP = 0, RETURN_ADDRESS = 1, FRAME_END = 2 };
enum { CALLER_SP = -1, METHOD = -3, POSITION_ON_JDK_8 = -7, POSITION = -8, ENTRY_WRAPPER = -6 };

typedef struct {
  const uint64_t *top, *base;
  Words* words;
  bool has_failed;
} Listing;

ptrdiff_t anchor_from_jni;

static ptrdiff_t base_from_jni, anchor_in_wrapper, position_from_fp;

static bool anchor_has(const char* field, size_t offset) {
  return vm_field_offset("JavaFrameAnchor", field) == (ptrdiff_t)offset;
}

void frames_connect(void) {
#ifdef __x86_64__
  const ptrdiff_t anchor = vm_field_offset("JavaThread", "_anchor"),
                  base = vm_field_offset("JavaThread", "_stack_base");
  anchor_in_wrapper = vm_field_offset("JavaCallWrapper", "_anchor");
  if (anchor < 0 || base < 0 || anchor_in_wrapper < 0 || !anchor_has("_last_Java_sp", offsetof(Anchor, sp)) ||
      !anchor_has("_last_Java_pc", offsetof(Anchor, pc)) || !anchor_has("_last_Java_fp", offsetof(Anchor, fp)) ||
      !code_cache_connect()) {
    return;
  }
  position_from_fp = jvm_release == 8 ? POSITION_ON_JDK_8 : POSITION;
  base_from_jni = jvm_thread_from_jni + base;
  anchor_from_jni = jvm_thread_from_jni + anchor;
#endif
}

/* Nothing outside the thread's stack is ever read. */
static uint64_t take(Listing* listing, const uint64_t* word) {
  Words* words = listing->words;
  listing->has_failed |= word < listing->top || word >= listing->base || words->count == words->capacity;
  if (listing->has_failed) return 0;
  words->positions[words->count] = (uint32_t)(word - listing->top);
  return words->values[words->count++] = *(const volatile uint64_t*)word;
}

static const uint64_t* take_pointer(Listing* listing, const uint64_t* word) {
  return (const uint64_t*)take(listing, word);
}

/* `link` is where the frame has saved its caller's fp. Compiled code keeps any value in that register, and gets
 * no fp here. */
static Anchor caller_at(Listing* listing, const uint64_t* link, const uint64_t* sp) {
  const uint64_t pc = take(listing, link + RETURN_ADDRESS);
  return (Anchor){sp, pc, code_at(pc).kind == CODE_COMPILED ? NULL : take_pointer(listing, link + SAVED_FP)};
}

/* The position is the address of a bytecode, and so names the method too, unless that is native. */
static Anchor caller_of_interpreted(Listing* listing, const uint64_t* fp) {
  if (!take(listing, fp + position_from_fp)) take(listing, fp + METHOD);
  Anchor caller = caller_at(listing, fp, fp + FRAME_END);
  if (!caller.fp) caller.sp = take_pointer(listing, fp + CALLER_SP);
  return caller;
}

/* The JVM notes no pc where it is the word below sp. */
static Anchor with_pc(Listing* listing, Anchor anchor) {
  if (!anchor.pc) anchor.pc = take(listing, anchor.sp - 1);
  return anchor;
}

/* Its sp is null at the thread's first entry into Java. */
static Anchor before_entry(Listing* listing, const uint64_t* fp) {
  const Anchor* saved = (const Anchor*)(take(listing, fp + ENTRY_WRAPPER) + (uint64_t)anchor_in_wrapper);
  const uint64_t* sp = take_pointer(listing, (const uint64_t*)&saved->sp);
  if (!sp) return (Anchor){0};
  const uint64_t pc = take(listing, &saved->pc);
  return with_pc(listing, (Anchor){sp, pc, take_pointer(listing, (const uint64_t*)&saved->fp)});
}

bool frames_list_words(JNIEnv* jni, const Anchor* innermost, Words* words) {
  Listing listing = {.top = innermost->sp, .base = VM_FIELD(uint64_t*, jni, base_from_jni), .words = words};
  for (Anchor frame = *innermost; frame.sp && !listing.has_failed;) {
    const Code code = code_at(frame.pc);
    if (code.kind == CODE_UNKNOWN) return false;
    const uint64_t* caller_sp = frame.sp + code.frame_words;
    frame = code.kind == CODE_COMPILED      ? caller_at(&listing, caller_sp - FRAME_END, caller_sp)
            : code.kind == CODE_INTERPRETED ? caller_of_interpreted(&listing, frame.fp)
                                            : before_entry(&listing, frame.fp);
  }
  return !listing.has_failed;
}

#include "entry/tag_hooks.h"

#include <stdio.h>
#include <sys/param.h>

#include "base/clock_offset.h"
#include "base/quick_clock.h"
#include "base/settings.h"
#include "jvm/text.h"
#include "record/threads.h"
#include "store/definitions.h"
#include "store/format.h"
#include "store/rings.h"
#include "store/status.h"
#include "store/windows.h"

enum { SPAN_FIELD_COUNT = FIELD_RANGE_GROUP + 1 };

static uint64_t java_now_ns(void) { return clock_ns(CLOCK_MONOTONIC); }

/* System.nanoTime stands still while the machine is suspended, and the trace's clock does not. */
static uint64_t from_java_time(jlong time_ns, uint64_t now) {
  static _Atomic int64_t offset_ns;
  static _Atomic uint64_t due_ns;
  if (now >= due_ns) {
    clock_offset_measure(&offset_ns, java_now_ns);
    due_ns = now + NS_PER_S;
  }
  return MIN((uint64_t)(time_ns + offset_ns), now);
}

jlong tag_hooks_reserve_context(JNIEnv* jni, jclass hooks, jint chars) {
  AppThread* thread = java_thread(jni);
  uint16_t* text = thread ? thread_reserve_context(thread, (size_t)chars) : NULL;
  if (!text) status_left_out(STATUS_LEFT_OUT_CONTEXTS);
  return (jlong)text;
}

/* Returns false if the span is not to be written. It ends now. */
static bool describe_span(Caller* caller, jlong begin_ns, uint64_t* fields) {
  if (!trace_is_open() || !settings.record_ranges || !caller_find(caller)) return false;
  const uint64_t end_ns = quick_now_ns(&caller->carrier->clock);
  fields[FIELD_BEGIN_NS] = from_java_time(begin_ns, end_ns);
  fields[FIELD_DURATION_NS] = end_ns - fields[FIELD_BEGIN_NS];
  if (!windows_overlap(fields[FIELD_BEGIN_NS])) return false;
  thread_describe(caller, fields);
  fields[FIELD_FLAGS] |= FLAG_CONTEXT_SPAN;
  return true;
}

static void write_span(const Caller* caller, const uint64_t* fields) {
  caller_await_room(caller);
  ring_write_in(&caller->carrier->ring, thread_own_context(caller->thread), RECORD_RANGE, fields, SPAN_FIELD_COUNT,
                NULL);
}

void tag_hooks_record_span(JNIEnv* jni, jclass hooks, jlong begin_ns, jboolean is_handed_over) {
  Caller caller;
  uint64_t fields[SPAN_FIELD_COUNT] = {[FIELD_FLAGS] = is_handed_over ? FLAG_HANDED_OVER : 0};
  if (describe_span(&caller, begin_ns, fields)) write_span(&caller, fields);
}

static uint32_t define_thread_name(JNIEnv* jni, jstring name) {
  const char* modified = (*jni)->GetStringUTFChars(jni, name, NULL);
  if (!modified) return 0;
  char text[256];
  snprintf(text, sizeof text, "%s", modified);
  (*jni)->ReleaseStringUTFChars(jni, name, modified);
  jvm_standardize_text(text);
  return define_text(DEFINITION_LABEL, text);
}

void tag_hooks_record_earlier_span(JNIEnv* jni, jclass hooks, jlong begin_ns, jlong end_ns, jlong thread_id,
                                   jstring thread_name, jboolean is_virtual) {
  Caller caller;
  uint64_t fields[SPAN_FIELD_COUNT] = {0};
  if (!describe_span(&caller, begin_ns, fields)) return;
  fields[FIELD_DURATION_NS] = (uint64_t)(end_ns - begin_ns);
  fields[FIELD_THREAD_ID] = (uint64_t)thread_id;
  fields[FIELD_THREAD_NAME] = define_thread_name(jni, thread_name);
  fields[FIELD_RANGES] = 0;
  fields[FIELD_FLAGS] &= ~(uint64_t)FLAG_VIRTUAL_THREAD;
  fields[FIELD_FLAGS] |= is_virtual ? FLAG_VIRTUAL_THREAD : 0;
  write_span(&caller, fields);
}

void tag_hooks_count(JNIEnv* jni, jclass hooks, jint what) {
  /* In the order of HiptraceHooks' constants. */
  static const StatusWord WORDS[] = {STATUS_UNBALANCED_POPS, STATUS_LEFT_OUT_EXTERNAL_IDS, STATUS_LEFT_OUT_CONTEXTS,
                                     STATUS_LEFT_OUT_CONTEXT_ENDS, STATUS_LEFT_OUT_HAND_OVERS};
  if (WORDS[what] == STATUS_UNBALANCED_POPS) {
    status_add(WORDS[what], 1);
  } else {
    status_left_out(WORDS[what]);
  }
}

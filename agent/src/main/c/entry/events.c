#include "entry/events.h"

#include "entry/native_methods.h"
#include "jvm/jvm.h"
#include "record/endings.h"
#include "record/threads.h"
#include "store/format.h"
#include "store/rings.h"
#include "store/windows.h"

static void JNICALL on_thread_end(jvmtiEnv* env, JNIEnv* jni, jthread thread) {
  AppThread* ended = jvm_thread_data();
  if (ended && jvm_set_thread_data(NULL)) thread_end(ended);
}

/* The JVM is stopped for both events, so only one thread is ever here. */
static uint64_t gc_begin_ns;
static Ring gc_ring;

static void JNICALL on_gc_start(jvmtiEnv* env) { gc_begin_ns = now_ns(); }

static void JNICALL on_gc_finish(jvmtiEnv* env) {
  if (!gc_begin_ns || !windows_overlap(gc_begin_ns)) return;
  const uint64_t fields[] = {
      [FIELD_BEGIN_NS] = gc_begin_ns, [FIELD_DURATION_NS] = now_ns() - gc_begin_ns, [FIELD_PAUSE_CAUSE] = PAUSE_GC};
  ring_write(&gc_ring, RECORD_JVM_PAUSE, fields, COUNT_OF(fields), NULL);
}

static void enable(jvmtiEvent event) { (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, event, NULL); }

void events_start(void) {
  const jvmtiEventCallbacks callbacks = {.ThreadEnd = on_thread_end,
                                         .VirtualThreadEnd = on_thread_end,
                                         .NativeMethodBind = native_method_bound,
                                         .GarbageCollectionStart = on_gc_start,
                                         .GarbageCollectionFinish = on_gc_finish};
  (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
  enable(JVMTI_EVENT_THREAD_END);
  if (jvm_has_virtual_threads) enable(JVMTI_EVENT_VIRTUAL_THREAD_END);
  enable(JVMTI_EVENT_NATIVE_METHOD_BIND);
}

void events_record_gc_pauses(void) {
  enable(JVMTI_EVENT_GARBAGE_COLLECTION_START);
  enable(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH);
}

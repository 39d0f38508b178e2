#include "entry/events.h"

#include "entry/backends.h"
#include "entry/native_methods.h"
#include "jvm/feeders.h"
#include "jvm/java_threads.h"
#include "jvm/jvm.h"
#include "record/endings.h"
#include "record/gc_pauses.h"
#include "record/sampler.h"
#include "record/threads.h"

static void end(JNIEnv* jni, AppThread* ended) {
  if (ended->feeder) feeder_end(jni, ended->feeder);
  thread_end(ended);
}

static void JNICALL on_virtual_thread_end(jvmtiEnv* env, JNIEnv* jni, jthread thread) {
  AppThread* ended = jvm_thread_data();
  if (ended && jvm_set_thread_data(jni, NULL)) end(jni, ended);
}

static void JNICALL on_thread_end(jvmtiEnv* env, JNIEnv* jni, jthread thread) {
  AppThread* ended = jvm_thread_data();
  if (jvm_note_thread_end(jni) && ended) end(jni, ended);
  java_threads_note_end(jni);
}

static void JNICALL on_thread_start(jvmtiEnv* env, JNIEnv* jni, jthread thread) {
  java_threads_note_start(jni);
  /* Its first call to a runtime may be inside a critical region, where it is too late to ask which thread this is. */
  if (backends_have_runtime()) java_thread(jni);
}

static void JNICALL on_gc_start(jvmtiEnv* env) { gc_pause_begins(); }

static void JNICALL on_gc_finish(jvmtiEnv* env) { gc_pause_ends(); }

static void JNICALL on_vm_death(jvmtiEnv* env, JNIEnv* jni) {
  sampler_stop();
  java_threads_forget();
}

static void enable(jvmtiEvent event) { (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, event, NULL); }

void events_start(void) {
  const jvmtiEventCallbacks callbacks = {.VMDeath = on_vm_death,
                                         .ThreadStart = on_thread_start,
                                         .ThreadEnd = on_thread_end,
                                         .VirtualThreadEnd = on_virtual_thread_end,
                                         .NativeMethodBind = native_method_bound,
                                         .GarbageCollectionStart = on_gc_start,
                                         .GarbageCollectionFinish = on_gc_finish};
  (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
  enable(JVMTI_EVENT_VM_DEATH);
  enable(JVMTI_EVENT_THREAD_START);
  enable(JVMTI_EVENT_THREAD_END);
  if (jvm_has_virtual_threads) enable(JVMTI_EVENT_VIRTUAL_THREAD_END);
  enable(JVMTI_EVENT_NATIVE_METHOD_BIND);
}

void events_record_gc_pauses(void) {
  enable(JVMTI_EVENT_GARBAGE_COLLECTION_START);
  enable(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH);
}

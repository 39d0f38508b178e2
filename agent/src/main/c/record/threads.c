#include "record/threads.h"

#include <sys/prctl.h>

#include "base/settings.h"
#include "jvm/jvm.h"
#include "record/carriers.h"
#include "store/definitions.h"
#include "store/format.h"
#include "store/rings.h"
#include "store/state.h"
#include "store/status.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static AppThread* live_threads;

static AppThread* thread_create(void) {
  AppThread* thread = calloc(1, sizeof *thread);
  if (!thread) return NULL;
  pthread_mutex_lock(&lock);
  thread->next = live_threads;
  if (live_threads) live_threads->previous = thread;
  live_threads = thread;
  pthread_mutex_unlock(&lock);
  return thread;
}

void thread_free(AppThread* thread) {
  if (current_carrier && current_carrier->platform_thread == thread) current_carrier->platform_thread = NULL;
  pthread_mutex_lock(&lock);
  *(thread->previous ? &thread->previous->next : &live_threads) = thread->next;
  if (thread->next) thread->next->previous = thread->previous;
  pthread_mutex_unlock(&lock);
  free(thread->ranges);
  free(thread->external_ids);
  free(thread);
}

void threads_visit(void (*visit)(AppThread* thread)) {
  /* A visit may write a record, and making a carrier for that would take the lock again. */
  if (!carrier()) return;
  pthread_mutex_lock(&lock);
  for (AppThread* thread = live_threads; thread; thread = thread->next) visit(thread);
  pthread_mutex_unlock(&lock);
}

AppThread* java_thread(JNIEnv* jni) {
  AppThread* thread = jvm_thread_data();
  if (thread || !(thread = thread_create())) return thread;
  thread->is_virtual = jvm_is_virtual_thread(jni);
  thread->flags = thread->is_virtual ? FLAG_VIRTUAL_THREAD : 0;
  if (jvm_set_thread_data(thread)) return thread;
  thread_free(thread);
  return NULL;
}

SOME_CALLS static bool ask_jvm(Caller* caller) {
  Carrier* os_thread = caller->carrier;
  JNIEnv* jni = jvm_jni();
  caller->is_java = jni != NULL;
  caller->jni = jni && jvm_may_be_called(jni) ? jni : NULL;
  caller->thread = caller->jni ? java_thread(jni) : jni ? jvm_thread_data() : NULL;
  if (caller->thread && !caller->thread->is_virtual) {
    os_thread->jni = jni;
    os_thread->platform_thread = caller->thread;
  }
  if (caller->thread) return true;
  caller->jni = NULL;
  if (!os_thread->native_thread) os_thread->native_thread = thread_create();
  return (caller->thread = os_thread->native_thread) != NULL;
}

bool caller_find(Caller* caller) {
  Carrier* os_thread = caller->carrier = carrier();
  if (!os_thread) return false;
  if (!os_thread->platform_thread) return ask_jvm(caller);
  caller->is_java = true;
  caller->thread = os_thread->platform_thread;
  caller->jni = jvm_may_be_called(os_thread->jni) ? os_thread->jni : NULL;
  return true;
}

void caller_await_room(const Caller* caller) {
  if (settings.wait_when_full && (caller->jni || !caller->is_java)) ring_await_room(&caller->carrier->ring);
}

FEW_CALLS static void name_thread(const Caller* caller) {
  AppThread* thread = caller->thread;
  char name[256] = "";
  if (caller->jni) {
    thread->id = jvm_describe_thread(caller->jni, name, sizeof name);
  } else if (thread == caller->carrier->native_thread) {
    prctl(PR_GET_NAME, name);
    thread->id = (uint64_t)-caller->carrier->tid;
  }
  thread->name = define_text(DEFINITION_LABEL, name);
}

void thread_describe(const Caller* caller, uint64_t* fields) {
  const AppThread* thread = caller->thread;
  if (!thread->id && trace_is_open()) name_thread(caller);
  fields[FIELD_THREAD_ID] = thread->id;
  fields[FIELD_THREAD_NAME] = thread->name;
  fields[FIELD_EXTERNAL_ID] = thread->external_id;
  fields[FIELD_RANGES] = thread->range_names;
  fields[FIELD_FLAGS] |= thread->flags;
}

static void set_external_id_count(AppThread* thread, uint32_t count) {
  const bool has_id = count && count <= MAX_EXTERNAL_IDS && thread->external_ids;
  thread->external_id_count = count;
  thread->external_id = has_id ? thread->external_ids[count - 1] : 0;
  thread->flags = (thread->flags & ~FLAG_HAS_EXTERNAL_ID) | (has_id ? FLAG_HAS_EXTERNAL_ID : 0);
}

void thread_push_external_id(AppThread* thread, uint64_t id) {
  if (!thread->external_ids) thread->external_ids = calloc(MAX_EXTERNAL_IDS, sizeof id);
  if (thread->external_ids && thread->external_id_count < MAX_EXTERNAL_IDS) {
    thread->external_ids[thread->external_id_count] = id;
  } else {
    status_left_out(STATUS_LEFT_OUT_EXTERNAL_IDS);
  }
  set_external_id_count(thread, thread->external_id_count + 1);
}

void thread_pop_external_id(AppThread* thread) {
  if (thread->external_id_count) {
    set_external_id_count(thread, thread->external_id_count - 1);
  } else {
    status_add(STATUS_UNBALANCED_POPS, 1);
  }
}

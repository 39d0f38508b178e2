#include "threads.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "definitions.h"
#include "jvm.h"
#include "ranges.h"
#include "session.h"

__thread Carrier* current_carrier;
Carrier* _Atomic newest_carrier;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t exit_key;
static AppThread* live_threads;

/* A new thread takes over an ended one's ring, so that short-lived threads use up no chunks. */
static Carrier* free_carriers;

static void carrier_exit(void* value) {
  Carrier* ended = value;
  call_abandon(ended);
  if (ended->native_thread) thread_end(ended->native_thread);
  ended->native_thread = ended->platform_thread = NULL;
  ended->in_own_call = ended->awaits_return = false;
  ended->cuda_depth = 0;
  current_carrier = NULL;
  pthread_mutex_lock(&lock);
  ended->next_free = free_carriers;
  free_carriers = ended;
  pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void create_exit_key(void) { pthread_key_create(&exit_key, carrier_exit); }

FEW_CALLS Carrier* carrier_create(void) {
  const int saved_errno = errno;
  pthread_mutex_lock(&lock);
  Carrier* created = free_carriers;
  if (created) free_carriers = created->next_free;
  pthread_mutex_unlock(&lock);
  if (!created) {
    if (!(created = calloc(1, sizeof *created))) return NULL;
    created->older = newest_carrier;
    while (!atomic_compare_exchange_weak(&newest_carrier, &created->older, created)) continue;
  }
  created->tid = (int)syscall(SYS_gettid);
  created->error_number = &errno;
  pthread_setspecific(exit_key, created);
  errno = saved_errno;
  return current_carrier = created;
}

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

void thread_end(AppThread* thread) {
  if (current_carrier && current_carrier->platform_thread == thread) current_carrier->platform_thread = NULL;
  ranges_close_all(thread);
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
  thread_end(thread);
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
  if (!thread->id && session_is_open()) name_thread(caller);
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
    status_add(STATUS_TABLE_OVERFLOWS, 1);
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

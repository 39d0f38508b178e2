#include "record/threads.h"

#include <sys/param.h>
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
static uint64_t last_serial;

/* The last search for an id. If it found nothing, only newer threads need to be searched again. */
typedef struct {
  uint64_t id, last_serial;
  AppThread* thread;
} Search;

static Search searches[256];

static Search* search_for(uint64_t id) { return &searches[id % COUNT_OF(searches)]; }

static AppThread* thread_create(ThreadIdentity identity) {
  AppThread* thread = calloc(1, sizeof *thread);
  if (!thread) return NULL;
  thread->id = identity.id;
  thread->is_virtual = identity.is_virtual;
  thread->flags = thread->is_virtual ? FLAG_VIRTUAL_THREAD : 0;
  pthread_mutex_lock(&lock);
  thread->serial = ++last_serial;
  thread->next = live_threads;
  if (live_threads) live_threads->previous = thread;
  live_threads = thread;
  pthread_mutex_unlock(&lock);
  return thread;
}

void thread_free(AppThread* thread) {
  if (current_carrier && current_carrier->platform_thread == thread) current_carrier->platform_thread = NULL;
  pthread_mutex_lock(&lock);
  if (search_for(thread->id)->thread == thread) search_for(thread->id)->thread = NULL;
  *(thread->previous ? &thread->previous->next : &live_threads) = thread->next;
  if (thread->next) thread->next->previous = thread->previous;
  pthread_mutex_unlock(&lock);
  free(thread->ranges);
  context_text_free(&thread->context);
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
  if (thread || !(thread = thread_create(jvm_identify_thread(jni)))) return thread;
  if (jvm_set_thread_data(jni, thread)) return thread;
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
  if (!os_thread->native_thread) os_thread->native_thread = thread_create((ThreadIdentity){0});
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

void thread_renamed(void) {
  AppThread* thread = jvm_thread_data();
  if (thread) thread->is_named = false;
}

/* Only a platform thread that renames itself gives a sign of it. For the others a name is read for each record, as long
 * as that is no more than once a millisecond in the long run. */
static void charge_for_name(Carrier* os_thread, uint64_t time_ns) {
  enum { SAVED_READINGS = 256 };
  const uint64_t earliest_ns = time_ns - MIN(time_ns, SAVED_READINGS * NS_PER_MS);
  os_thread->name_due_ns = MAX(os_thread->name_due_ns, earliest_ns) + NS_PER_MS;
}

FEW_CALLS static void name_thread(const Caller* caller, uint64_t time_ns) {
  AppThread* thread = caller->thread;
  if (time_ns > caller->carrier->name_due_ns) charge_for_name(caller->carrier, time_ns);
  if (!trace_is_open()) return;
  char name[256] = "";
  if (thread == caller->carrier->native_thread) {
    prctl(PR_GET_NAME, name);
    thread->id = (uint64_t)-caller->carrier->tid;
  } else if (caller->jni && !(thread->is_named && jvm_in_critical_region(caller->jni))) {
    if (!thread->id) thread->id = jvm_identify_thread(caller->jni).id;
    jvm_name_thread(caller->jni, name, sizeof name);
  } else {
    return;
  }
  const uint32_t defined = define_text(DEFINITION_LABEL, name);
  if (*name && !defined && (thread->name || !thread->is_named)) status_left_out(STATUS_LEFT_OUT_NAMES);
  thread->name = defined;
  thread->is_named = thread->id != 0;
}

static uint32_t id_flag(const Tags* tags) {
  return atomic_load_explicit(&tags->has_external_id, memory_order_relaxed) ? FLAG_HAS_EXTERNAL_ID : 0;
}

void thread_describe(const Caller* caller, uint64_t* fields) {
  const AppThread* thread = caller->thread;
  if (!thread->is_named || fields[FIELD_BEGIN_NS] > caller->carrier->name_due_ns)
    name_thread(caller, fields[FIELD_BEGIN_NS]);
  fields[FIELD_THREAD_ID] = thread->id;
  fields[FIELD_THREAD_NAME] = thread->name;
  fields[FIELD_EXTERNAL_ID] = atomic_load_explicit(&thread->tags.external_id, memory_order_relaxed);
  fields[FIELD_RANGES] = thread->range_names;
  fields[FIELD_FLAGS] |= thread->flags | id_flag(&thread->tags);
}

uint16_t* thread_reserve_context(AppThread* thread, size_t chars) {
  /* Java starts small again if a thread's locals are cleared, while a longer text may still be shown. */
  if (chars <= thread->context.capacity) return thread->context.chars;
  /* Other threads read the text under this lock. */
  pthread_mutex_lock(&lock);
  uint16_t* larger = chars <= MAX_CONTEXT_CHARS ? realloc(thread->context.chars, chars * sizeof *larger) : NULL;
  if (larger) {
    thread->context.chars = larger;
    thread->context.capacity = chars;
  }
  pthread_mutex_unlock(&lock);
  return larger;
}

/* With the lock held. */
static AppThread* find_thread(uint64_t id) {
  Search* search = search_for(id);
  if (search->id != id) *search = (Search){.id = id};
  for (AppThread* next = live_threads; next && next->serial > search->last_serial && !search->thread;
       next = next->next) {
    if (next->id == id) search->thread = next;
  }
  search->last_serial = last_serial;
  return search->thread;
}

/* With the lock held. A thread that keeps changing its tags is between two sets of them, and gets none. */
static ThreadContext look_at(AppThread* thread) {
  enum { ATTEMPTS = 4 };
  const Tags* tags = &thread->tags;
  for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
    const uint64_t version = tags->version;
    ThreadContext found = {tags->external_id, thread->range_names, tags->has_external_id ? FLAG_HAS_EXTERNAL_ID : 0,
                           NULL};
    if (!tags_copy_context(tags, thread->context.chars, version, &thread->context.seen)) continue;
    found.context = context_retain(thread->context.seen.context);
    return found;
  }
  return (ThreadContext){.range_names = thread->range_names};
}

static ThreadContext take_context(uint64_t id, uint64_t time_ns, bool is_call) {
  pthread_mutex_lock(&lock);
  AppThread* thread = find_thread(id);
  const ThreadContext context = thread ? look_at(thread) : (ThreadContext){0};
  if (thread) tags_note_use(&thread->tags, time_ns);
  if (thread && is_call) atomic_store_explicit(&thread->last_call_ns, time_ns, memory_order_relaxed);
  pthread_mutex_unlock(&lock);
  return context;
}

ThreadContext thread_context_of(uint64_t id, uint64_t time_ns) { return take_context(id, time_ns, true); }

ThreadContext thread_context_seen(uint64_t id, uint64_t time_ns) { return take_context(id, time_ns, false); }

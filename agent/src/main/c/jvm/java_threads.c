#include "jvm/java_threads.h"

#include "jvm/frames.h"
#include "jvm/jvm.h"
#include "jvm/vm_tables.h"

typedef struct {
  JNIEnv* jni;
  uint64_t serial, note;
} Listed;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Listed* threads;
static size_t count, capacity;
static _Atomic uint64_t starts, ends, changes;
static atomic_bool is_wanted, is_listed, is_forgotten;

/* Negative where this JVM has no such field. */
static struct { ptrdiff_t os_thread, tid, stack_base, stack_size, mounted_id; } fields = {.os_thread = -1};

void java_threads_connect(void) {
  fields.os_thread = vm_field_offset("JavaThread", "_osthread");
  if (fields.os_thread < 0) fields.os_thread = vm_field_offset("Thread", "_osthread");
  fields.tid = vm_field_offset("OSThread", "_thread_id");
  fields.stack_base = vm_field_offset("JavaThread", "_stack_base");
  fields.stack_size = vm_field_offset("JavaThread", "_stack_size");
  fields.mounted_id = vm_field_offset("JavaThread", "_monitor_owner_id");
}

bool java_threads_are_visible(void) {
  return anchor_from_jni && fields.os_thread >= 0 && fields.tid >= 0 && fields.stack_size >= 0;
}

bool java_threads_show_virtual_ones(void) { return fields.mounted_id >= 0; }

static size_t index_of(const JNIEnv* jni) {
  size_t index = 0;
  while (index < count && threads[index].jni != jni) index++;
  return index;
}

static void add(JNIEnv* jni) {
  if (is_forgotten || index_of(jni) < count) return;
  if (count == capacity) {
    Listed* larger = realloc(threads, (capacity * 2 + 64) * sizeof *larger);
    if (!larger) return;
    threads = larger;
    capacity = capacity * 2 + 64;
  }
  threads[count++] = (Listed){.jni = jni, .serial = ++starts};
}

uint64_t java_threads_changes(void) { return changes; }

void java_threads_note_start(JNIEnv* jni) {
  changes++;
  if (!is_wanted) return;
  pthread_mutex_lock(&lock);
  add(jni);
  pthread_mutex_unlock(&lock);
}

void java_threads_note_end(JNIEnv* jni) {
  ends++;
  changes++;
  if (!is_wanted) return;
  pthread_mutex_lock(&lock);
  const size_t index = index_of(jni);
  if (index < count) threads[index] = threads[--count];
  pthread_mutex_unlock(&lock);
}

void java_threads_forget(void) {
  pthread_mutex_lock(&lock);
  is_forgotten = is_listed = true;
  count = 0;
  pthread_mutex_unlock(&lock);
}

/* The JVM cannot be asked with the lock held, so the answer counts only if no thread has ended since. */
static bool try_to_add(JNIEnv* jni, jthread thread) {
  const uint64_t ends_before = ends;
  JNIEnv* other = jvm_env_of(jni, thread);
  pthread_mutex_lock(&lock);
  const bool is_current = ends == ends_before;
  if (other && is_current) add(other);
  pthread_mutex_unlock(&lock);
  return is_current;
}

void java_threads_list(JNIEnv* jni) {
  is_wanted = true;
  jint live = 0;
  jthread* all = NULL;
  (*jvmti)->GetAllThreads(jvmti, &live, &all);
  for (jint i = 0; i < live; i++) {
    while (!try_to_add(jni, all[i])) continue;
  }
  (*jvmti)->Deallocate(jvmti, (unsigned char*)all);
  is_listed = true;
}

bool java_threads_are_listed(void) { return is_listed; }

bool java_threads_is_in(const NativeCall* call) {
  const volatile Anchor* anchor = frames_anchor(call->jni);
  return jvm_may_be_called(call->jni) && anchor->sp == call->anchor.sp && anchor->pc == call->anchor.pc;
}

void java_threads_visit(void (*visit)(const NativeCall* call, void* context), void* context) {
  pthread_mutex_lock(&lock);
  for (Listed* listed = threads; listed < threads + count; listed++) {
    if (!jvm_may_be_called(listed->jni)) continue;
    NativeCall call = {
        .jni = listed->jni, .anchor = *(const volatile Anchor*)frames_anchor(listed->jni), .note = &listed->note};
    /* An attached thread that is in no Java method. */
    if (!call.anchor.sp) continue;
    const char* thread = (const char*)listed->jni + jvm_thread_from_jni;
    const uint64_t mounted_id = java_threads_show_virtual_ones() ? VM_FIELD(uint64_t, thread, fields.mounted_id) : 0;
    call.identity = hash_mix(hash_mix(listed->serial, 0), mounted_id);
    call.tid = VM_FIELD(int, VM_FIELD(void*, thread, fields.os_thread), fields.tid);
    call.stack_end =
        (const uint64_t*)(VM_FIELD(char*, thread, fields.stack_base) - VM_FIELD(size_t, thread, fields.stack_size));
    visit(&call, context);
  }
  pthread_mutex_unlock(&lock);
}

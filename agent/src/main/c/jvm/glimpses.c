#include "jvm/glimpses.h"

#include <sys/param.h>

#include "jvm/jvm.h"
#include "jvm/text.h"
#include "store/definitions.h"
#include "store/notices.h"

enum {
  /* From this release on, a walk stops only the thread that is walked. */
  FIRST_JDK_WITH_HANDSHAKES = 16,
  /* And from this one on, the same goes for a virtual thread that is off its carrier. */
  FIRST_JDK_WITH_VIRTUAL_HANDSHAKES = 22,
  /* What a walk may cost the one thread that it stops. The rest of its time is the wait for that thread to get a CPU.
   */
  MAX_HANDSHAKE_NS = 10000,
  MAX_HANDSHAKE_NS_PER_FRAME = 500,
  ATTEMPTS = 2,
  /* A sleeping virtual thread is parked, this many frames inside the method that sleeps at most. */
  SLEEP_DEPTH = 12,
  /* The names of sampled threads and locks leave the rest of the labels to the application's ranges. */
  MAX_LABELS_PERCENT = 50,
};

static WalkCache cache;
static jfieldID blocker_field;
static jmethodID virtual_sleep;
static uint64_t stall_ns;
static bool has_stopped_for_virtual;

void glimpses_connect(JNIEnv* jni) {
  cache.is_for_samples = true;
  const jclass thread_class = (*jni)->FindClass(jni, "java/lang/Thread");
  if (thread_class) blocker_field = (*jni)->GetFieldID(jni, thread_class, "parkBlocker", "Ljava/lang/Object;");
  (*jni)->ExceptionClear(jni);
}

bool glimpses_stop_all_threads(void) { return jvm_release < FIRST_JDK_WITH_HANDSHAKES; }

uint64_t glimpses_take_stall_ns(void) {
  const uint64_t taken_ns = stall_ns;
  stall_ns = 0;
  return taken_ns;
}

static uint32_t label(char* text) {
  jvm_standardize_text(text);
  const bool has_room = labels_used_percent() < MAX_LABELS_PERCENT;
  return has_room ? define_text(DEFINITION_LABEL, text) : find_label(text, strnlen(text, LAYOUT_MAX_TEXT_BYTES));
}

static uint32_t name_of(jthread thread) {
  jvmtiThreadInfo info;
  if ((*jvmti)->GetThreadInfo(jvmti, thread, &info) || !info.name) return 0;
  const uint32_t name = label(info.name);
  (*jvmti)->Deallocate(jvmti, (unsigned char*)info.name);
  return name;
}

/* A thread that awaits a condition waits for news, and not for its turn. */
static bool is_lock(const char* class_name) {
  return (strstr(class_name, "java.util.concurrent.locks.") == class_name && !strstr(class_name, "ConditionObject")) ||
         strstr(class_name, "java.util.concurrent.Semaphore") == class_name;
}

static void describe_blocker(JNIEnv* jni, jobject blocker, Glimpse* glimpse) {
  char* signature;
  if ((*jvmti)->GetClassSignature(jvmti, (*jni)->GetObjectClass(jni, blocker), &signature, NULL)) return;
  char* class_name = jvm_class_name(signature);
  if (is_lock(class_name)) {
    /* The blocker is an inner class of the lock's. */
    *strchrnul(class_name, '$') = 0;
    glimpse->state = HOST_LOCKED;
    glimpse->lock_name = label(class_name);
  }
  (*jvmti)->Deallocate(jvmti, (unsigned char*)signature);
}

static bool is_in_virtual_sleep(JNIEnv* jni, jthread thread, jint frames) {
  if (!virtual_sleep)
    virtual_sleep = (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, thread), "sleepNanos", "(J)V");
  (*jni)->ExceptionClear(jni);
  for (jint i = 0; i < MIN(frames, SLEEP_DEPTH); i++) {
    if (cache.walked[i].method == virtual_sleep) return true;
  }
  return false;
}

static HostState state_of(jint bits) {
  if (bits & JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER) return HOST_BLOCKED;
  if (bits & JVMTI_THREAD_STATE_SLEEPING) return HOST_SLEEPING;
  if (bits & JVMTI_THREAD_STATE_WAITING) return HOST_WAITING;
  return bits & JVMTI_THREAD_STATE_IN_NATIVE ? HOST_NATIVE : HOST_RUNNING;
}

static bool is_on_the_move(jint bits) { return bits & JVMTI_THREAD_STATE_RUNNABLE; }

static jint walk(jthread thread, bool is_off_its_carrier) {
  const uint64_t begin_ns = now_ns();
  jint frames;
  if ((*jvmti)->GetStackTrace(jvmti, thread, 0, COUNT_OF(cache.walked), cache.walked, &frames)) frames = 0;
  const uint64_t walk_ns = now_ns() - begin_ns;
  const bool stopped_for_virtual = is_off_its_carrier && jvm_release < FIRST_JDK_WITH_VIRTUAL_HANDSHAKES;
  const bool stopped_all = glimpses_stop_all_threads() || stopped_for_virtual;
  if (stopped_for_virtual && !has_stopped_for_virtual) {
    has_stopped_for_virtual = true;
    notice(
        "JDK %d stops all threads to take a sample of a virtual one that waits, so it is sampled less often than JDK "
        "%d and later",
        jvm_release, FIRST_JDK_WITH_VIRTUAL_HANDSHAKES);
  }
  stall_ns += stopped_all ? walk_ns : MIN(walk_ns, MAX_HANDSHAKE_NS + (uint64_t)frames * MAX_HANDSHAKE_NS_PER_FRAME);
  return frames;
}

/* The JVM gives a state and a stack apart, so they belong together only if the state is the same on both sides. A
 * thread that goes in and out of native code is in the state that its stack shows. */
bool glimpse_take(JNIEnv* jni, jthread thread, Glimpse* glimpse) {
  const bool is_virtual = jvm_is_virtual(jni, thread);
  for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
    const jint before = jvm_state_of(thread);
    if (!(before & JVMTI_THREAD_STATE_ALIVE)) return false;
    const bool is_parked = before & JVMTI_THREAD_STATE_PARKED;
    const jobject blocker = is_parked && blocker_field ? (*jni)->GetObjectField(jni, thread, blocker_field) : NULL;
    const jint frames = walk(thread, is_virtual && !is_on_the_move(before));
    const jint after = jvm_state_of(thread);
    if (!frames) return false;
    if (before != after && !(is_on_the_move(before) && is_on_the_move(after))) continue;

    *glimpse = (Glimpse){.path = stacks_resolve(jni, &cache, frames),
                         .state = state_of(before),
                         .thread_name = name_of(thread),
                         .is_virtual = is_virtual};
    if (is_on_the_move(before) && cache.walked[0].location < 0) glimpse->state = HOST_NATIVE;
    if (blocker) describe_blocker(jni, blocker, glimpse);
    if (is_virtual && glimpse->state == HOST_WAITING && is_in_virtual_sleep(jni, thread, frames)) {
      glimpse->state = HOST_SLEEPING;
    }
    return true;
  }
  return false;
}

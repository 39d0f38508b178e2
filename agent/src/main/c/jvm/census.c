#include "jvm/census.h"

#include <sys/param.h>

#include "jvm/java_threads.h"
#include "jvm/jvm.h"

enum {
  /* The most that HotSpot grants. It is only a promise, and takes no memory. */
  LOCAL_REFERENCES = 1 << 16,
  LIST_EVERY_NS = 50000000,
  READ_EVERY_NS = 20000000,
  READINGS_AT_ONCE = 32,
  /* A thread is busy if it has had one part in this many of a CPU, and stays so across a wait of this length. */
  BUSY_SHARE = 32,
  BUSY_PATIENCE_NS = 250000000,
};

/* In the order of their ids. Their references are in a local frame that lasts as long as the list. */
static Resident* residents;
static size_t count, next_to_read, next_to_visit;
static bool has_frame;
static uint64_t listed_ns, listed_changes;

static int by_id(const void* one, const void* other) {
  const uint64_t first = ((const Resident*)one)->id, second = ((const Resident*)other)->id;
  return (first > second) - (first < second);
}

static bool is_agents(JNIEnv* jni, jthread thread) {
  jvmtiThreadInfo info;
  if ((*jvmti)->GetThreadInfo(jvmti, thread, &info)) return true;
  const bool is_ours = info.name && strstr(info.name, "hiptrace-") == info.name;
  (*jvmti)->Deallocate(jvmti, (unsigned char*)info.name);
  jvm_drop(jni, info.thread_group);
  jvm_drop(jni, info.context_class_loader);
  return is_ours;
}

void census_clear(JNIEnv* jni) {
  if (has_frame) (*jni)->PopLocalFrame(jni, NULL);
  has_frame = false;
  free(residents);
  residents = NULL;
  count = listed_ns = 0;
}

/* A thread that is new since the last list has used all its CPU time since then. */
static size_t merge(JNIEnv* jni, const jthread* all, jint live, Resident* merged) {
  size_t merged_count = 0;
  for (jint i = 0; i < live; i++) {
    const Resident fresh = {.id = jvm_id_of(jni, all[i]), .read_ns = listed_ns};
    const Resident* known = count ? bsearch(&fresh, residents, count, sizeof fresh, by_id) : NULL;
    if (!known && is_agents(jni, all[i])) continue;
    merged[merged_count] = known ? *known : fresh;
    merged[merged_count++].thread = all[i];
  }
  qsort(merged, merged_count, sizeof *merged, by_id);
  return merged_count;
}

static void list(JNIEnv* jni, uint64_t time_ns) {
  listed_changes = java_threads_changes();
  if (has_frame) (*jni)->PopLocalFrame(jni, NULL);
  has_frame = (*jni)->PushLocalFrame(jni, LOCAL_REFERENCES) == JNI_OK;
  (*jni)->ExceptionClear(jni);
  jint live = 0;
  jthread* all = NULL;
  if (has_frame) (*jvmti)->GetAllThreads(jvmti, &live, &all);
  Resident* merged = live ? malloc((size_t)live * sizeof *merged) : NULL;
  count = merged ? merge(jni, all, live, merged) : 0;
  (*jvmti)->Deallocate(jvmti, (unsigned char*)all);
  free(residents);
  residents = merged;
  listed_ns = time_ns;
}

static void read_cpu(JNIEnv* jni, Resident* resident, uint64_t time_ns) {
  const uint64_t cpu_ns = jvm_cpu_ns_of(jni, resident->thread);
  const uint64_t used_ns = cpu_ns - MIN(cpu_ns, resident->cpu_ns);
  if (resident->read_ns && used_ns * BUSY_SHARE >= time_ns - resident->read_ns) {
    if (!resident->busy_ns) resident->busy_since_ns = resident->read_ns;
    resident->busy_ns = time_ns;
  } else if (time_ns - resident->busy_ns > BUSY_PATIENCE_NS) {
    resident->busy_ns = 0;
  }
  resident->cpu_ns = cpu_ns;
  resident->read_ns = time_ns;
}

void census_update(JNIEnv* jni, uint64_t time_ns) {
  const bool is_stale = !count || listed_changes != java_threads_changes();
  if (is_stale && time_ns - listed_ns >= LIST_EVERY_NS) list(jni, time_ns);
  for (size_t i = 0; i < MIN(count, READINGS_AT_ONCE); i++) {
    Resident* resident = &residents[next_to_read++ % count];
    if (time_ns - resident->read_ns >= READ_EVERY_NS) read_cpu(jni, resident, time_ns);
  }
}

void census_visit_busy(JNIEnv* jni, bool (*visit)(JNIEnv* jni, Resident* resident), unsigned times) {
  for (size_t i = 0; i < count && times; i++) {
    Resident* resident = &residents[next_to_visit++ % count];
    if (resident->busy_ns && visit(jni, resident)) times--;
  }
}

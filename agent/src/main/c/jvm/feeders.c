#include "jvm/feeders.h"

#include <sys/param.h>

#include "jvm/jvm.h"
#include "store/status.h"

/* The rest of the table is kept for threads that do call. */
enum { MAX_LISTED_TO_EXPECT = MAX_FEEDERS / 4 };

static const uint64_t EXPECTED_FOR_NS = 10 * NS_PER_S;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Feeder feeders[MAX_FEEDERS], unlisted;
static Feeder* free_places;
static atomic_size_t extent, listed;
static bool has_adopted;
static _Atomic uint64_t last_call_of_ended_ns;

size_t feeders_extent(void) { return extent; }

Feeder* feeder_at(size_t index) { return &feeders[index]; }

static Feeder* find(uint64_t id) {
  for (Feeder *feeder = feeders, *end = feeders + extent; feeder < end; feeder++) {
    if (feeder->id == id && feeder->shares) return feeder;
  }
  return NULL;
}

uint64_t feeder_active_ns(const Feeder* feeder, uint64_t time_ns) {
  const uint64_t call_ns = feeder->last_call_ns, expected_ns = feeder->expected_ns;
  if (call_ns) return call_ns;
  return time_ns < expected_ns + EXPECTED_FOR_NS ? expected_ns : 0;
}

bool feeders_include(uint64_t id) {
  const Feeder* feeder = find(id);
  return feeder && feeder_active_ns(feeder, now_ns());
}

/* With the lock held. */
static Feeder* take_place(uint64_t id, jweak thread, bool is_adopted) {
  Feeder* feeder = free_places;
  if (feeder) {
    free_places = feeder->next_free;
  } else if (extent < MAX_FEEDERS) {
    feeder = &feeders[extent++];
  } else {
    status_left_out(STATUS_LEFT_OUT_SAMPLES);
    return &unlisted;
  }
  listed++;
  feeder->id = id;
  feeder->thread = thread;
  feeder->is_adopted = is_adopted;
  feeder->shares = 1;
  return feeder;
}

static Feeder* add(JNIEnv* jni, jthread thread, bool is_adopted) {
  const uint64_t id = jvm_id_of(jni, thread);
  /* The JVM may wait for a GC here, so the lock is taken only afterwards. */
  const jweak reference = (*jni)->NewWeakGlobalRef(jni, thread);
  if (!reference) {
    (*jni)->ExceptionClear(jni);
    return &unlisted;
  }
  pthread_mutex_lock(&lock);
  has_adopted |= is_adopted;
  Feeder* known = has_adopted ? find(id) : NULL;
  if (known && !is_adopted) known->is_adopted = false;
  Feeder* feeder = known ? known : take_place(id, reference, is_adopted);
  pthread_mutex_unlock(&lock);
  if (known || feeder == &unlisted) (*jni)->DeleteWeakGlobalRef(jni, reference);
  return feeder;
}

FEW_CALLS Feeder* feeders_add_current(JNIEnv* jni) {
  jthread thread;
  if (jvm_in_critical_region(jni) || (*jni)->ExceptionCheck(jni) || (*jvmti)->GetCurrentThread(jvmti, &thread) ||
      !thread) {
    return NULL;
  }
  Feeder* feeder = add(jni, thread, false);
  (*jni)->DeleteLocalRef(jni, thread);
  return feeder;
}

Feeder* feeders_expect_current(JNIEnv* jni) {
  Feeder* feeder = extent && listed < MAX_LISTED_TO_EXPECT ? feeders_add_current(jni) : NULL;
  if (feeder) feeder->expected_ns = now_ns();
  return feeder;
}

Feeder* feeders_adopt(JNIEnv* jni, jthread thread) { return add(jni, thread, true); }

bool feeder_hold(Feeder* feeder) {
  for (int shares = feeder->shares; shares;) {
    if (atomic_compare_exchange_weak(&feeder->shares, &shares, shares + 1)) return true;
  }
  return false;
}

void feeder_release(JNIEnv* jni, Feeder* feeder) {
  if (--feeder->shares) return;
  (*jni)->DeleteWeakGlobalRef(jni, feeder->thread);
  pthread_mutex_lock(&lock);
  last_call_of_ended_ns = MAX(last_call_of_ended_ns, feeder->last_call_ns);
  feeder->last_call_ns = feeder->expected_ns = feeder->id = 0;
  listed--;
  feeder->next_free = free_places;
  free_places = feeder;
  pthread_mutex_unlock(&lock);
}

void feeder_end(JNIEnv* jni, Feeder* feeder) {
  if (feeder != &unlisted) feeder_release(jni, feeder);
}

uint64_t feeders_last_call_ns(void) {
  uint64_t latest_ns = MAX(last_call_of_ended_ns, unlisted.last_call_ns);
  for (Feeder *feeder = feeders, *end = feeders + extent; feeder < end; feeder++) {
    latest_ns = MAX(latest_ns, feeder->last_call_ns);
  }
  return latest_ns;
}

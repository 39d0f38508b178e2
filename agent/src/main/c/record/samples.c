#include "record/samples.h"

#include <sys/param.h>

#include "jvm/census.h"
#include "jvm/feeders.h"
#include "jvm/glimpses.h"
#include "jvm/jvm.h"
#include "record/sample_pace.h"
#include "record/threads.h"
#include "store/rings.h"
#include "store/state.h"
#include "store/status.h"

enum {
  /* Further threads have their turn in the next round, and their samples stand for more time. */
  FEEDER_WALKS_PER_ROUND = 8,
  FEEDERS_PER_ROUND = 64,
  BUSY_WALKS_PER_ROUND = 2,
  REFERENCES_PER_LOOK = 32,
};

static const uint64_t CENSUS_KEPT_NS = 10 * NS_PER_S;

/* What was last seen of a feeder. */
typedef struct {
  uint64_t id, seen_ns;
  /* When its place last had a turn. A thread that ends between two turns is missed, and one that is found makes up for
   * that by standing for the whole time since. */
  uint64_t turn_ns;
  /* A platform thread that has used no CPU since is still where it was. Zero if that cannot be told. */
  uint64_t cpu_ns;
  Glimpse glimpse;
  bool is_resting;
} Trail;

typedef struct {
  unsigned looks, walks;
  /* Of the feeders that have called lately, one is at work, or one waits for another thread. */
  bool one_works, one_waits;
} Round;

static Trail trails[MAX_FEEDERS];
static size_t next_feeder;
static Turn turn;
static uint64_t window_begin_ns, last_round_ns, busy_round_ns;
/* No sample stands for time before the first, and no busy thread's for time before the second. */
static uint64_t sampled_since_ns, busy_sampled_since_ns;

static pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;

/* A walk may have to wait for a running thread, but never for a sleeping one. Counting that wait would favour what
 * runs, so it counts only for the rounds that it has displaced. The thread was then where the walk found it. */
static uint64_t time_of_look(uint64_t begin_ns) {
  const uint64_t look_ns = now_ns() - begin_ns;
  return begin_ns + look_ns - look_ns % turn.interval_ns;
}

static void write_sample(uint64_t id, const Glimpse* glimpse, uint64_t since_ns, uint64_t time_ns, uint64_t flags) {
  static Ring ring;
  const ThreadContext context = thread_context_seen(id, now_ns());
  pthread_mutex_lock(&writing);
  flags |= context.flags | (glimpse->is_virtual ? FLAG_VIRTUAL_THREAD : 0);
  const uint64_t fields[] = {[FIELD_BEGIN_NS] = time_ns,
                             [FIELD_PATH] = glimpse->path.id,
                             [FIELD_FLAGS] = flags | (glimpse->path.truncated ? 0 : FLAG_PATH_EXACT),
                             [FIELD_NAME] = glimpse->lock_name,
                             [FIELD_THREAD_ID] = id,
                             [FIELD_THREAD_NAME] = glimpse->thread_name,
                             [FIELD_EXTERNAL_ID] = context.external_id,
                             [FIELD_RANGES] = context.range_names,
                             [FIELD_HOST_STATE] = glimpse->state,
                             [FIELD_HOST_WEIGHT_NS] = time_ns - MAX(since_ns, sampled_since_ns)};
  if (tracing == TRACING_ON && status_get(STATUS_WINDOW_BEGIN_NS) == window_begin_ns) {
    if (ring_find_spare_room(&ring)) {
      ring_write_in(&ring, context.context, RECORD_HOST_SAMPLE, fields, COUNT_OF(fields), NULL);
    } else if (trace_is_open()) {
      status_left_out(STATUS_LEFT_OUT_SAMPLES);
    }
  }
  pthread_mutex_unlock(&writing);
  context_release(context.context);
}

void samples_settle(void) {
  pthread_mutex_lock(&writing);
  pthread_mutex_unlock(&writing);
}

static bool is_at_work(HostState state) { return state == HOST_RUNNING || state == HOST_NATIVE; }

/* A sampler that is late often gets a CPU just because the thread has stopped using it. The wait that it then finds
 * must not stand for that time. */
static uint64_t crowded_out_ns(JNIEnv* jni, jthread thread, const Trail* trail, uint64_t time_ns) {
  if (is_at_work(trail->glimpse.state) || !trail->cpu_ns || time_ns < turn.due_ns + NS_PER_MS) return 0;
  const uint64_t cpu_ns = jvm_cpu_ns_of(jni, thread);
  return MIN(time_ns - MAX(turn.due_ns, trail->seen_ns), cpu_ns - MIN(cpu_ns, trail->cpu_ns));
}

static void look_at_feeder(JNIEnv* jni, Feeder* feeder, Trail* trail, Round* round) {
  const uint64_t begin_ns = now_ns();
  const jthread thread = (*jni)->NewLocalRef(jni, feeder->thread);
  const uint64_t cpu_ns = thread ? jvm_cpu_ns_of(jni, thread) : 0;
  const bool has_moved = !cpu_ns || cpu_ns != trail->cpu_ns;
  round->looks++;
  round->walks += has_moved;
  if (has_moved && !(thread && glimpse_take(jni, thread, &trail->glimpse))) {
    trail->cpu_ns = 0;
    trail->seen_ns = now_ns();
    const bool has_ended = !thread || !(jvm_state_of(thread) & JVMTI_THREAD_STATE_ALIVE);
    if (has_ended && atomic_exchange(&feeder->is_adopted, false)) feeder_end(jni, feeder);
    return;
  }
  const bool has_called = feeder->last_call_ns;
  const uint64_t time_ns = time_of_look(begin_ns);
  const uint64_t since_ns = trail->seen_ns + (has_moved ? crowded_out_ns(jni, thread, trail, time_ns) : 0);
  trail->cpu_ns = cpu_ns;
  write_sample(trail->id, &trail->glimpse, since_ns, time_ns, has_called ? FLAG_FEEDS_GPU : 0);
  trail->seen_ns = time_ns;
  if (trail->is_resting || !has_called) return;
  const HostState state = trail->glimpse.state;
  round->one_works |= has_moved && is_at_work(state);
  round->one_waits |= !is_at_work(state) && state != HOST_SLEEPING;
}

static bool is_due(const Feeder* feeder, Trail* trail, uint64_t time_ns) {
  const uint64_t active_ns = feeder_active_ns(feeder, time_ns), id = active_ns ? feeder->id : 0;
  const uint64_t last_turn_ns = trail->turn_ns ? trail->turn_ns : last_round_ns;
  if (trail->id != id) *trail = (Trail){.id = id, .seen_ns = last_turn_ns};
  trail->turn_ns = time_ns;
  if (!id) return false;
  const uint64_t rest_ns = pace_rest_ns(time_ns - MIN(time_ns, active_ns));
  /* What a thread does after a call says nothing about the long rest before it. */
  if (trail->is_resting && !rest_ns) trail->seen_ns = MAX(trail->seen_ns, last_turn_ns);
  trail->is_resting = rest_ns != 0;
  return trail->seen_ns + rest_ns <= time_ns;
}

static Round sample_feeders(JNIEnv* jni, uint64_t time_ns) {
  Round round = {0};
  const size_t extent = feeders_extent();
  for (size_t i = 0; i < extent && round.walks < FEEDER_WALKS_PER_ROUND && round.looks < FEEDERS_PER_ROUND; i++) {
    next_feeder = (next_feeder + 1) % extent;
    Feeder* feeder = feeder_at(next_feeder);
    Trail* trail = &trails[next_feeder];
    if (!is_due(feeder, trail, time_ns) || !feeder_hold(feeder)) continue;
    if (feeder->id == trail->id && (*jni)->PushLocalFrame(jni, REFERENCES_PER_LOOK) == JNI_OK) {
      look_at_feeder(jni, feeder, trail, &round);
      (*jni)->PopLocalFrame(jni, NULL);
    }
    (*jni)->ExceptionClear(jni);
    feeder_release(jni, feeder);
  }
  return round;
}

/* Returns whether that took a walk. A carrier stands for the virtual thread that it runs. */
static bool look_at_busy(JNIEnv* jni, Resident* resident) {
  const uint64_t since_ns = MAX(MAX(resident->seen_ns, resident->busy_since_ns), busy_sampled_since_ns);
  resident->seen_ns = now_ns();
  if (feeders_include(resident->id)) return false;
  const uint64_t cpu_ns = jvm_cpu_ns_of(jni, resident->thread);
  const bool has_moved = cpu_ns != resident->seen_cpu_ns;
  resident->seen_cpu_ns = cpu_ns;
  const jthread thread = has_moved ? jvm_mounted_on(resident->thread) : resident->thread;
  const jint bits = jvm_state_of(thread);
  /* To the JVM, a thread that sleeps in native code is runnable too. */
  const bool works = bits & JVMTI_THREAD_STATE_RUNNABLE && (has_moved || !(bits & JVMTI_THREAD_STATE_IN_NATIVE));
  const uint64_t id = jvm_id_of(jni, thread);
  if (!works || (id != resident->id && feeders_include(id))) return false;
  Glimpse glimpse;
  if (glimpse_take(jni, thread, &glimpse) && is_at_work(glimpse.state)) {
    resident->seen_ns = time_of_look(resident->seen_ns);
    write_sample(id, &glimpse, since_ns, resident->seen_ns, 0);
  }
  return true;
}

static bool visit_busy(JNIEnv* jni, Resident* resident) {
  bool has_walked = false;
  if ((*jni)->PushLocalFrame(jni, REFERENCES_PER_LOOK) == JNI_OK) {
    has_walked = look_at_busy(jni, resident);
    (*jni)->PopLocalFrame(jni, NULL);
  }
  (*jni)->ExceptionClear(jni);
  return has_walked;
}

/* These rest as the feeders do, so that a server which has nothing for its GPU writes next to nothing. */
static void sample_busy(JNIEnv* jni, uint64_t time_ns, uint64_t rest_ns) {
  static bool is_resting;
  if (is_resting && !rest_ns) busy_sampled_since_ns = last_round_ns;
  is_resting = rest_ns != 0;
  if (time_ns < busy_round_ns + rest_ns) return;
  busy_round_ns = time_ns;
  census_update(jni, time_ns);
  census_visit_busy(jni, visit_busy, BUSY_WALKS_PER_ROUND);
}

uint64_t samples_take(JNIEnv* jni, Turn this_turn) {
  turn = this_turn;
  const uint64_t call_ns = feeders_last_call_ns();
  window_begin_ns = status_get(STATUS_WINDOW_BEGIN_NS);
  sampled_since_ns = MAX(sampled_since_ns, window_begin_ns);
  const uint64_t time_ns = now_ns(), silence_ns = call_ns ? time_ns - MIN(time_ns, call_ns) : 0;
  const Round round = sample_feeders(jni, time_ns);
  if (call_ns && (round.one_waits || !round.one_works)) {
    sample_busy(jni, time_ns, pace_rest_ns(silence_ns));
  } else {
    busy_sampled_since_ns = now_ns();
    if (time_ns - busy_round_ns > CENSUS_KEPT_NS) census_clear(jni);
  }
  last_round_ns = now_ns();
  return call_ns ? silence_ns : UINT64_MAX;
}

void samples_skip(JNIEnv* jni) {
  census_clear(jni);
  sampled_since_ns = last_round_ns = now_ns();
}

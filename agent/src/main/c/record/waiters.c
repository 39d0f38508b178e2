#include "record/waiters.h"

#include <sys/param.h>

#include "base/settings.h"
#include "base/stack_libraries.h"
#include "jvm/feeders.h"
#include "jvm/frames.h"
#include "jvm/java_threads.h"
#include "jvm/known_stacks.h"
#include "jvm/stacks.h"
#include "jvm/witness.h"
#include "record/attribution.h"
#include "record/ranges.h"
#include "record/threads.h"
#include "store/format.h"

enum {
  /* Workers spend one part in this many of the time on new stacks, and this much at once. */
  LOOK_SHARE = 32,
  MAX_CREDIT_NS = 250000000,
  /* A look that took longer was held up, by a GC or for want of a CPU. */
  MAX_LOOK_NS = 2000000,
  /* A stack that told nothing is left alone for this long, and then for eight times as long each time. */
  FIRST_REST_NS = 100000,
  MAX_RESTS = 5,
  PAUSE_US = 100,
  MAX_PAUSES = 4,
  /* A thread that runs may leave its stack and come back during a walk, but hardly this often. */
  AGREEING_WALKS = 5,
};

/* What is known of one stack of one Java thread. */
typedef struct {
  NativeFrames frames;
  bool is_walked;
  uint8_t rests;
  uint64_t due_ns;
  Sighting sighting;
  /* When it was walked. */
  uint64_t sighted_ns;
} Wait;

/* One pass over the Java threads. */
typedef struct {
  LibrarySet libraries;
  uint64_t time_ns;
  bool has_looked;
  /* A stack that has to be walked first, and its thread. */
  Wait* unwalked;
  NativeCall call;
  size_t waiters;
  /* They do not all have the same path, ranges, id and context. */
  bool differ;
  /* There may be another, whose stack there was no time to walk. */
  bool has_stranger;
  uint32_t path;
  ThreadContext context;
} Survey;

/* Held for a whole question, so that workers that start together all get the answer. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static KnownStacks* stacks;
static Wait waits[MAX_KNOWN_STACKS];
static int64_t even_at_ns;

static bool has_credit(uint64_t time_ns) { return (int64_t)time_ns > even_at_ns; }

static void charge(uint64_t begin_ns) {
  const int64_t earliest_ns = (int64_t)begin_ns - (int64_t)MAX_CREDIT_NS * LOOK_SHARE;
  even_at_ns = MAX(even_at_ns, earliest_ns) + (int64_t)MIN(now_ns() - begin_ns, MAX_LOOK_NS) * LOOK_SHARE;
}

static void rest(Wait* wait) {
  wait->due_ns = now_ns() + ((uint64_t)FIRST_REST_NS << 3 * wait->rests);
  if (wait->rests < MAX_RESTS) wait->rests++;
}

static uint64_t salt_of(const NativeCall* call) {
  return call->identity + stacks_last_foreign_change() + stack_libraries_known();
}

static Wait* find_wait(const NativeCall* call) {
  const KnownStack* stack = known_stacks_find(stacks, &call->anchor, salt_of(call));
  return stack ? &waits[stack - stacks->stacks] : NULL;
}

static Wait* add_wait(const NativeCall* call) {
  const KnownStack* stack = known_stacks_add(stacks, call->jni, &call->anchor, salt_of(call));
  return stack ? memset(&waits[stack - stacks->stacks], 0, sizeof(Wait)) : NULL;
}

/* A thread that has just woken the worker may be on its way to blocking, and is given a moment for that. */
static void scan(const NativeCall* call, Wait* wait, LibrarySet wanted) {
  for (int pauses = 0;; pauses++, sleep_us(PAUSE_US)) {
    const NativeFrames frames = stack_libraries_of(call->tid, call->stack_end, call->anchor.sp);
    if (!java_threads_is_in(call) || find_wait(call) != wait) return;
    wait->frames = frames;
    if (frames.is_settled || frames.libraries & wanted || pauses == MAX_PAUSES) return;
  }
}

/* A function that ends by waiting jumps to the C library and leaves no frame, so only a walk can tell whose it is. */
static bool may_be_in(const Wait* wait, LibrarySet libraries) {
  return wait->frames.libraries & libraries || (wait->frames.awaits_thread && !wait->is_walked);
}

static void add_frameless_library(NativeFrames* frames, const void* function) {
  if (!frames->awaits_thread) return;
  frames->libraries |= function ? stack_libraries_at(function) : frames->has_only_system_code ? UINT64_MAX : 0;
}

/* Returns the call's entry if it may be in one of the worker's libraries. */
static Wait* related_wait(const NativeCall* call, Survey* survey) {
  Wait* wait = find_wait(call);
  if (wait && may_be_in(wait, survey->libraries)) return wait;
  if ((wait && (wait->frames.is_settled || survey->time_ns < wait->due_ns)) || !has_credit(survey->time_ns))
    return NULL;
  const uint64_t begin_ns = now_ns();
  if (!wait && !(wait = add_wait(call))) return NULL;
  scan(call, wait, survey->libraries);
  charge(begin_ns);
  survey->has_looked = true;
  if (may_be_in(wait, survey->libraries)) return wait;
  rest(wait);
  return NULL;
}

/* Before JDK 24 nothing shows that a carrier has taken up another virtual thread at the same place. */
static bool knows_thread(const Wait* wait, const Survey* survey) {
  return !wait->sighting.is_virtual || java_threads_show_virtual_ones() || wait->sighted_ns >= survey->time_ns;
}

static bool is_same(const ThreadContext* a, const ThreadContext* b) {
  return a->external_id == b->external_id && a->range_names == b->range_names && a->flags == b->flags &&
         context_hash(a->context) == context_hash(b->context);
}

static void count_waiter(Survey* survey, const Wait* wait) {
  const ThreadContext context =
      knows_thread(wait, survey) ? thread_context_of(wait->sighting.thread_id, survey->time_ns) : (ThreadContext){0};
  survey->differ |= survey->waiters++ && (survey->path != wait->sighting.path || !is_same(&survey->context, &context));
  Feeder* feeder = wait->sighting.feeder;
  if (feeder && feeder->id == wait->sighting.thread_id) feeder_note_call(feeder, survey->time_ns);
  survey->path = wait->sighting.path;
  context_release(survey->context.context);
  survey->context = context;
}

static void visit(const NativeCall* call, void* context) {
  Survey* survey = context;
  Wait* wait = survey->unwalked || survey->differ ? NULL : related_wait(call, survey);
  if (!wait) return;
  /* One walk for each thread, or one that keeps moving would hold the worker up. */
  const bool is_due = survey->time_ns >= wait->due_ns && *call->note != survey->time_ns;
  if (is_due && !(wait->is_walked && knows_thread(wait, survey)) && has_credit(survey->time_ns)) {
    *call->note = survey->time_ns;
    survey->unwalked = wait;
    survey->call = *call;
  } else if (wait->sighting.path) {
    count_waiter(survey, wait);
  } else {
    survey->has_stranger |= is_due && !wait->is_walked;
  }
}

typedef struct {
  const Survey* survey;
  bool is_there;
} Presence;

static void check_presence(const NativeCall* call, void* context) {
  Presence* presence = context;
  if (call->jni == presence->survey->call.jni) presence->is_there = find_wait(call) == presence->survey->unwalked;
}

static bool has_stayed(const Survey* survey) {
  Presence presence = {survey, false};
  java_threads_visit(check_presence, &presence);
  return presence.is_there;
}

/* Linux makes the id of a thread's CPU clock from the thread's. */
static uint64_t cpu_time_ns(int tid) { return clock_ns((clockid_t)(~(unsigned)tid << 3 | 6)); }

/* A thread that moves on while the worker is held up here was not waiting for it. */
static bool walk(const Survey* survey, Sighting* sighting) {
  for (int walks = 0; walks < AGREEING_WALKS; walks++) {
    const uint32_t last_path = sighting->path;
    const uint64_t cpu_ns = cpu_time_ns(survey->call.tid);
    if (!has_stayed(survey) || !witness_walk(survey->call.jni, sighting) || !has_stayed(survey)) return false;
    if (cpu_time_ns(survey->call.tid) == cpu_ns) return true;
    if (walks && sighting->path != last_path) return false;
  }
  return true;
}

static void identify(const Survey* survey) {
  Wait* wait = survey->unwalked;
  const uint64_t begin_ns = now_ns();
  Sighting sighting = {0};
  if (walk(survey, &sighting)) {
    *wait = (Wait){.frames = wait->frames, .is_walked = true, .sighting = sighting};
    wait->sighted_ns = MAX(now_ns(), survey->time_ns);
    add_frameless_library(&wait->frames, sighting.function);
    if (wait->frames.libraries & survey->libraries) attribution_publish(sighting.path);
  } else {
    rest(wait);
  }
  charge(begin_ns);
}

static Survey survey_waiters(LibrarySet libraries, uint64_t time_ns) {
  for (bool has_looked = false;; has_looked = true) {
    Survey survey = {.libraries = libraries, .time_ns = time_ns, .has_looked = has_looked};
    java_threads_visit(visit, &survey);
    if (!survey.unwalked) return survey;
    context_release(survey.context.context);
    identify(&survey);
  }
}

static bool is_ready(void) {
  if (!stacks && (stacks = calloc(1, sizeof *stacks))) stacks->accepts_parts = true;
  return stacks && (java_threads_are_listed() || witness_list_threads());
}

static bool is_worker(const Caller* caller) {
  return !caller->is_java || (caller->jni && !frames_anchor(caller->jni)->sp);
}

SOME_CALLS bool waiters_describe(const Caller* caller, uint64_t* fields, Context** context) {
  if (settings.stacks == STACKS_OFF || !java_threads_are_visible() || !is_worker(caller)) return false;
  AppThread* worker = caller->thread;
  pthread_mutex_lock(&lock);
  /* A pool's thread may go on to run other libraries' tasks. */
  const bool scans_itself = __builtin_popcountll(++worker->calls_as_worker) == 1;
  if (scans_itself) worker->libraries |= stack_libraries_of_worker();
  const Survey survey =
      worker->libraries && is_ready() ? survey_waiters(worker->libraries, fields[FIELD_BEGIN_NS]) : (Survey){0};
  pthread_mutex_unlock(&lock);

  if (survey.differ || (survey.waiters && survey.has_stranger)) {
    fields[FIELD_FLAGS] |= FLAG_SEVERAL_WAITING_THREADS;
  } else if (survey.waiters) {
    fields[FIELD_PATH] = survey.path;
    fields[FIELD_RANGES] = ranges_within(survey.context.range_names, worker);
    if (!(fields[FIELD_FLAGS] & FLAG_HAS_EXTERNAL_ID)) fields[FIELD_EXTERNAL_ID] = survey.context.external_id;
    if (context && !*context) *context = context_retain(survey.context.context);
    fields[FIELD_FLAGS] &= ~(uint64_t)FLAG_PATH_EXACT;
    fields[FIELD_FLAGS] |= FLAG_FOR_WAITING_THREAD | (survey.context.flags & FLAG_HAS_EXTERNAL_ID);
  }
  context_release(survey.context.context);
  return scans_itself || survey.has_looked;
}

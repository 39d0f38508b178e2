#include "record/attribution.h"

#include <sys/param.h>

#include "base/quick_clock.h"
#include "base/settings.h"
#include "jvm/feeders.h"
#include "jvm/frames.h"
#include "jvm/known_stacks.h"
#include "jvm/stacks.h"
#include "record/memo.h"
#include "record/threads.h"
#include "store/format.h"
#include "store/notices.h"

enum {
  /* A thread may spend one part in this many of its time on walks that it could do without. */
  WALK_SHARE = 128,
  /* And this much at once, so that a short run is walked in full. */
  MAX_CREDIT_NS = 30000000,
  /* The walk of a known stack is only a spot check. It is charged more if all frames have scopes, or if the budget has
   * left this many calls without one. */
  SPOT_CHECK_CALLS = 16,
  SPOT_CHECK_CHARGE = 8,
  /* A known stack is not walked within that many calls of another walk, unless this much time has passed. */
  SPOT_CHECK_NS = 1000000,
  /* The first walk of a stack spares all later ones, so it is charged only this part of its cost. */
  FIRST_WALK_DISCOUNT = 4,
  /* What a thread may owe for walks of stacks that it does not know. */
  RESERVE_NS = MAX_CREDIT_NS / 2,
  /* A walk that took longer was held up, by a GC or for want of a CPU. */
  MAX_WALK_NS = 250000,
  FIRST_DOUBT = 1024,
  MAX_DISAGREEMENTS = 8,
  CHAIN_DEPTH_MASK = 0xfff,
  WAYS = 4,
  MAX_GPU_PATHS = 1 << 14,
  MAX_DEFINITIONS = 1 << 19,
};

static _Atomic uint64_t strain;
static _Atomic uint32_t gpu_paths[MAX_GPU_PATHS];
static atomic_size_t gpu_path_count;
static atomic_bool is_gpu_path[MAX_DEFINITIONS];
static atomic_bool reaches_gpu[4096];

uint32_t attribution_gpu_path(size_t index) { return index < MAX_GPU_PATHS ? gpu_paths[index] : 0; }

uint64_t attribution_strain(void) { return strain; }

FEW_CALLS void attribution_publish(uint32_t path) {
  if (!path || is_gpu_path[path] || atomic_exchange(&is_gpu_path[path], true)) return;
  const size_t index = gpu_path_count++;
  if (index < MAX_GPU_PATHS) gpu_paths[index] = path;
  if (index == MAX_GPU_PATHS) notice("more than %d paths lead to a GPU; later ones get no new scopes", MAX_GPU_PATHS);
}

/* The chain is a hash already. It does not decide which stack this is, but saves comparing with most others. */
static uint64_t salt_of(const Caller* caller, uint64_t kind) {
  return caller->thread->chain + stacks_last_foreign_change() + kind * 0x94d049bb133111ebu;
}

/* A virtual thread's stack does not depend on its carrier, and a carrier's next platform thread starts afresh. */
static uint64_t chain_key_of(const Caller* caller, uint64_t salt) {
  return hash_mix(hash_mix(salt, stacks_generation()), (uint64_t)caller->carrier->tid) | 1;
}

static Chain* set_of(Memo* memo, uint64_t key) {
  return &memo->chains[(key >> 48) % (COUNT_OF(memo->chains) / WAYS) * WAYS];
}

void attribution_prefetch(const Caller* caller) {
  const KnownStacks* stacks = caller->carrier->memo.stacks;
  if (stacks) known_stacks_prefetch(stacks);
}

/* Returns the key's entry, or the one to replace. */
static Chain* find_chain(Memo* memo, uint64_t key, uint64_t time_ns) {
  Chain* set = set_of(memo, key);
  for (int way = 0; way < WAYS; way++) {
    if (set[way].key == key || !set[way].key) return &set[way];
  }
  return &set[(time_ns >> 8) % WAYS];
}

static bool has_credit(const Memo* memo, uint64_t time_ns, int64_t credit_ns) {
  return (int64_t)time_ns - memo->even_at_ns > credit_ns * WALK_SHARE;
}

/* Neither credit nor debt grows past the limit. */
static void charge(Memo* memo, uint64_t time_ns, int64_t cost_ns) {
  const int64_t earliest_ns = (int64_t)time_ns - (int64_t)MAX_CREDIT_NS * WALK_SHARE;
  const int64_t latest_ns = (int64_t)time_ns + (int64_t)(RESERVE_NS + MAX_WALK_NS) * WALK_SHARE;
  const int64_t even_at_ns = (memo->even_at_ns > earliest_ns ? memo->even_at_ns : earliest_ns) + cost_ns * WALK_SHARE;
  memo->even_at_ns = even_at_ns < latest_ns ? even_at_ns : latest_ns;
}

static void remember_chain(Chain* chain, uint64_t key, uint32_t path) {
  if (chain->key != key) {
    *chain = (Chain){.key = key};
  } else if (chain->path != path) {
    chain->doubt = FIRST_DOUBT << 2 * chain->disagreements;
    if (chain->disagreements < MAX_DISAGREEMENTS) chain->disagreements++;
  } else if (chain->doubt) {
    chain->doubt--;
  }
  chain->path = path;
}

/* Returns whether the stack will be recognised. */
static bool remember_stack(Memo* memo, JNIEnv* jni, uint64_t salt, KnownStack* stack, Path path, bool is_scoped) {
  if (!memo->stacks) memo->stacks = calloc(1, sizeof *memo->stacks);
  if (!stack && memo->stacks) stack = known_stacks_add(memo->stacks, jni, frames_anchor(jni), salt);
  if (!stack) return false;
  stack->path = path.id;
  stack->is_truncated = path.truncated;
  stack->is_scoped = is_scoped;
  return true;
}

/* One question for a path. */
typedef struct {
  uint64_t salt, time_ns;
  unsigned skipped;
  /* A wrong guess would be worse than a walk beyond the budget. */
  bool is_needed;
} Question;

/* `stack` is null unless it is known already. */
FEW_CALLS static Attribution walk(const Caller* caller, const Question* question, KnownStack* stack) {
  Memo* memo = &caller->carrier->memo;
  const uint64_t time_ns = question->time_ns;
  const bool is_spot_check = stack && (stack->is_scoped || memo->calls_since_walk >= SPOT_CHECK_CALLS);
  const Path path = stacks_walk_own(caller->jni, &caller->carrier->walks, question->skipped);
  const bool is_scoped = path.app_frames == (caller->thread->chain & CHAIN_DEPTH_MASK);
  const uint64_t key = chain_key_of(caller, question->salt);
  remember_chain(find_chain(memo, key, time_ns), key, path.id);
  const bool is_kept =
      settings.stacks != STACKS_ALL && remember_stack(memo, caller->jni, question->salt, stack, path, is_scoped);
  const int64_t cost_ns = (int64_t)MIN(now_ns() - time_ns, MAX_WALK_NS);
  charge(memo, time_ns,
         is_spot_check       ? cost_ns * SPOT_CHECK_CHARGE
         : is_kept && !stack ? cost_ns / FIRST_WALK_DISCOUNT
                             : cost_ns);
  memo->calls_since_walk = 0;
  memo->last_walk_ns = time_ns;
  if (question->is_needed && !has_credit(memo, time_ns, 0) && !is_scoped) strain++;
  return (Attribution){path.id, FLAG_WALKED | (path.truncated ? 0 : FLAG_PATH_EXACT)};
}

/* A thread may go deepest into its credit for a stack that it does not know. */
SOME_CALLS static Attribution attribute_unknown(const Caller* caller, const Question* question) {
  Memo* memo = &caller->carrier->memo;
  const uint64_t key = chain_key_of(caller, question->salt);
  const Chain* chain = find_chain(memo, key, question->time_ns);
  const bool can_infer = chain->key == key && !chain->doubt;
  if (caller->jni && (has_credit(memo, question->time_ns, -RESERVE_NS) || settings.stacks == STACKS_ALL ||
                      (question->is_needed && !can_infer))) {
    return walk(caller, question, NULL);
  }
  memo->calls_since_walk++;
  return (Attribution){can_infer ? chain->path : 0, 0};
}

static Attribution attribute(const Caller* caller, uint64_t kind, uint64_t time_ns, unsigned skipped, bool needed) {
  if (!caller->is_java || settings.stacks == STACKS_OFF) return (Attribution){0};
  Memo* memo = &caller->carrier->memo;
  const uint64_t salt = salt_of(caller, kind);
  KnownStack* stack =
      caller->jni && memo->stacks ? known_stacks_find(memo->stacks, frames_anchor(caller->jni), salt) : NULL;
  if (!stack) return attribute_unknown(caller, &(Question){salt, time_ns, skipped, needed});
  /* Frames that lack scopes are walked for longer, which strains the budget and so gets them scopes. */
  if (has_credit(memo, time_ns, stack->is_scoped ? MAX_CREDIT_NS / 2 : 0) &&
      (memo->calls_since_walk >= SPOT_CHECK_CALLS || time_ns - memo->last_walk_ns >= SPOT_CHECK_NS)) {
    return walk(caller, &(Question){salt, time_ns, skipped, needed}, stack);
  }
  memo->calls_since_walk++;
  return (Attribution){stack->path, stack->is_truncated ? 0 : FLAG_PATH_EXACT};
}

static void note_feeder(const Caller* caller, uint64_t time_ns) {
  AppThread* thread = caller->thread;
  if (!thread->feeder && caller->jni && feeders_are_wanted()) thread->feeder = feeders_add_current(caller->jni);
  if (thread->feeder) feeder_note_call(thread->feeder, time_ns);
}

Attribution attribute_call(const Caller* caller, uint64_t kind, uint64_t time_ns) {
  const Prepared* prepared = &caller->carrier->prepared;
  Attribution found;
  note_feeder(caller, time_ns);
  if (!caller->jni && prepared->thread_serial == caller->thread->serial && prepared->chain == caller->thread->chain) {
    if (!*prepared->reaches_gpu) *prepared->reaches_gpu = true;
    found = prepared->attribution;
  } else {
    found = attribute(caller, kind, time_ns, 0, true);
  }
  if (found.flags & FLAG_WALKED) attribution_publish(found.path);
  return found;
}

Attribution attribute_range(const Caller* caller, uint64_t kind, uint64_t time_ns, unsigned skipped) {
  return attribute(caller, kind, time_ns, skipped, false);
}

bool attribution_prepare(const Caller* caller, uint64_t function) {
  Prepared* prepared = &caller->carrier->prepared;
  const uint64_t time_ns = quick_now_ns(&caller->carrier->clock);
  *prepared = (Prepared){attribute(caller, function, time_ns, 0, true), caller->thread->chain, caller->thread->serial,
                         &reaches_gpu[hash_mix(function, 0) % COUNT_OF(reaches_gpu)]};
  /* A thread cannot be listed inside the downcall. */
  if (*prepared->reaches_gpu) note_feeder(caller, time_ns);
  /* In this mode no callback will come to tell. */
  if (settings.annotate_only) attribution_publish(prepared->attribution.path);
  return *prepared->reaches_gpu;
}

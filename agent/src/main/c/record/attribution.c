#include "record/attribution.h"

#include "base/quick_clock.h"
#include "base/settings.h"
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
  /* A walk is only a spot check, and is charged more, if the path is exact without it, or if the budget has left this
   * many calls without one. */
  SPOT_CHECK_CALLS = 16,
  SPOT_CHECK_CHARGE = 8,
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

FEW_CALLS static void publish(uint32_t path) {
  if (!path || is_gpu_path[path] || atomic_exchange(&is_gpu_path[path], true)) return;
  const size_t index = gpu_path_count++;
  if (index < MAX_GPU_PATHS) gpu_paths[index] = path;
  if (index == MAX_GPU_PATHS) notice("more than %d paths lead to a GPU; later ones get no new scopes", MAX_GPU_PATHS);
}

/* The chain is a hash already. A virtual thread's stack does not depend on its carrier, and a carrier's next platform
 * thread starts afresh. */
static uint64_t key_of(const Caller* caller, uint64_t kind) {
  const uint64_t scopes = caller->thread->chain + (uint64_t)caller->carrier->tid * (CHAIN_DEPTH_MASK + 1);
  return (scopes + stacks_generation() * 0xbf58476d1ce4e5b9u + kind * 0x94d049bb133111ebu) | UINT64_C(1) << 63;
}

static Chain* set_of(Memo* memo, uint64_t key) {
  return &memo->chains[(key >> 48) % (COUNT_OF(memo->chains) / WAYS) * WAYS];
}

void attribution_prefetch(const Caller* caller, uint64_t kind) {
  __builtin_prefetch(set_of(&caller->carrier->memo, key_of(caller, kind)));
}

/* Returns the key's entry, or the one to replace. */
static Chain* find_chain(Memo* memo, uint64_t key, uint64_t time_ns) {
  Chain* set = set_of(memo, key);
  for (int way = 0; way < WAYS; way++) {
    if (set[way].key == key || !set[way].key) return &set[way];
  }
  return &set[(time_ns >> 8) % WAYS];
}

static bool has_mark(const Chain* chain, uint16_t mark) {
  for (size_t i = 0; i < COUNT_OF(chain->stack_marks); i++) {
    if (chain->stack_marks[i] == mark) return true;
  }
  return false;
}

static bool has_credit(const Memo* memo, uint64_t time_ns, int64_t credit_ns) {
  return (int64_t)time_ns - memo->even_at_ns > credit_ns * WALK_SHARE;
}

/* Neither credit nor debt grows past the limit. */
static void charge(Memo* memo, uint64_t time_ns, int64_t cost_ns) {
  const int64_t earliest_ns = (int64_t)time_ns - (int64_t)MAX_CREDIT_NS * WALK_SHARE;
  const int64_t latest_ns = (int64_t)time_ns + (int64_t)MAX_CREDIT_NS * WALK_SHARE;
  const int64_t even_at_ns = (memo->even_at_ns > earliest_ns ? memo->even_at_ns : earliest_ns) + cost_ns * WALK_SHARE;
  memo->even_at_ns = even_at_ns < latest_ns ? even_at_ns : latest_ns;
}

FEW_CALLS static void remember(Chain* chain, uint64_t key, uint16_t mark, Path path, uint64_t scopes) {
  if (chain->key != key) {
    *chain = (Chain){.key = key};
  } else if (chain->path != path.id) {
    chain->doubt = FIRST_DOUBT << 2 * chain->disagreements;
    if (chain->disagreements < MAX_DISAGREEMENTS) chain->disagreements++;
    memset(chain->stack_marks, 0, sizeof chain->stack_marks);
  } else if (chain->doubt) {
    chain->doubt--;
  }
  chain->path = path.id;
  chain->complete = !chain->disagreements && path.app_frames == (scopes & CHAIN_DEPTH_MASK);
  chain->flags = chain->complete && !path.truncated ? FLAG_PATH_EXACT : 0;
  if (!has_mark(chain, mark)) chain->stack_marks[chain->next_mark++ % COUNT_OF(chain->stack_marks)] = mark;
}

FEW_CALLS static Path walk(const Caller* caller, uint64_t time_ns, unsigned skipped, bool is_spot_check) {
  Memo* memo = &caller->carrier->memo;
  const Path path = stacks_walk(caller->jni, &caller->carrier->walks, skipped);
  charge(memo, time_ns, (int64_t)(now_ns() - time_ns) * (is_spot_check ? SPOT_CHECK_CHARGE : 1));
  memo->calls_since_walk = 0;
  return path;
}

static Attribution attribute(const Caller* caller, uint64_t kind, uint64_t time_ns, unsigned skipped, bool needed) {
  if (!caller->is_java || settings.stacks == STACKS_OFF) return (Attribution){0};
  Memo* memo = &caller->carrier->memo;
  const uint64_t key = key_of(caller, kind);
  const uint16_t mark = (uint16_t)((uintptr_t)__builtin_frame_address(0) >> 3 | 1);
  Chain* chain = find_chain(memo, key, time_ns);
  const bool known = chain->key == key && !chain->doubt;
  const bool familiar = known && has_mark(chain, mark);

  /* The less that is known, the deeper into its credit a thread may go. */
  const int64_t floor_ns = !familiar ? -MAX_CREDIT_NS / 2 : chain->complete ? MAX_CREDIT_NS / 2 : 0;
  if ((has_credit(memo, time_ns, floor_ns) || settings.stacks == STACKS_ALL || (needed && !known)) && caller->jni) {
    const bool is_spot_check = familiar && (chain->complete || memo->calls_since_walk >= SPOT_CHECK_CALLS);
    const Path path = walk(caller, time_ns, skipped, is_spot_check);
    remember(chain, key, mark, path, caller->thread->chain);
    if (needed && !has_credit(memo, time_ns, 0) && !chain->complete) strain++;
    return (Attribution){path.id, FLAG_WALKED | (path.truncated ? 0 : FLAG_PATH_EXACT)};
  }
  memo->calls_since_walk++;
  return known ? (Attribution){chain->path, familiar ? chain->flags : 0} : (Attribution){0};
}

Attribution attribute_call(const Caller* caller, uint64_t kind, uint64_t time_ns) {
  const Prepared* prepared = &caller->carrier->prepared;
  Attribution found;
  if (!caller->jni && prepared->thread == caller->thread && prepared->chain == caller->thread->chain) {
    if (!*prepared->reaches_gpu) *prepared->reaches_gpu = true;
    found = prepared->attribution;
  } else {
    found = attribute(caller, kind, time_ns, 0, true);
  }
  if (found.flags & FLAG_WALKED) publish(found.path);
  return found;
}

Attribution attribute_range(const Caller* caller, uint64_t kind, uint64_t time_ns, unsigned skipped) {
  return attribute(caller, kind, time_ns, skipped, false);
}

bool attribution_prepare(const Caller* caller, uint64_t function) {
  Prepared* prepared = &caller->carrier->prepared;
  *prepared =
      (Prepared){attribute(caller, function, quick_now_ns(&caller->carrier->clock), 0, true), caller->thread->chain,
                 caller->thread, &reaches_gpu[hash_mix(function, 0) % COUNT_OF(reaches_gpu)]};
  /* In this mode no callback will come to tell. */
  if (settings.annotate_only) publish(prepared->attribution.path);
  return *prepared->reaches_gpu;
}

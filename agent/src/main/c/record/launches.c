#include "record/launches.h"

#include "record/call.h"
#include "record/carriers.h"
#include "record/signatures.h"
#include "store/format.h"
#include "store/rings.h"
#include "store/status.h"

enum { SLOTS = 1 << 17, PROBES = 8, PROBE_STRIDE = 16411 };

/* A launch is overdue once a flush has waited for it in vain. */
typedef enum { LAUNCH_DONE, LAUNCH_OPEN, LAUNCH_AWAITED, LAUNCH_OVERDUE } LaunchState;

/* Two cache lines, and no more, since the whole table comes to be resident. */
typedef struct {
  _Alignas(128) SpinLock lock;
  /* Changed under the lock. A search of the table reads it without. */
  _Atomic uint8_t state;
  uint8_t direction;
  bool has_op : 1, has_context : 1;
  uint16_t flags, device, from_device, to_device;
  /* The ops still to come. Until the call has returned, it is minus those that have come. */
  int32_t missing;
  uint32_t signature, path, thread_name, ranges, shared_bytes, grid[3], block[3];
  uint64_t key, correlation_id, begin_ns, thread_id, external_id, stream, bytes, note;
} Launch;

_Static_assert(sizeof(Launch) == 128, "two cache lines");

static Launch launches[SLOTS];
/* Apart, so that only a program with contexts makes it resident. While there is room, a context stays until its slot is
 * used again, since barriers and samples may come after the last op. */
static Context* contexts[SLOTS];

static _Atomic uint64_t awaited_count, unfinished_count;

static LaunchState state_of(const Launch* launch) { return atomic_load_explicit(&launch->state, memory_order_relaxed); }

static int32_t awaited_ops(const Launch* launch) { return state_of(launch) >= LAUNCH_AWAITED ? launch->missing : 0; }

static void update(Launch* launch, LaunchState state, int32_t missing) {
  const int32_t before = awaited_ops(launch);
  launch->missing = missing;
  atomic_store_explicit(&launch->state, state >= LAUNCH_AWAITED && missing <= 0 ? LAUNCH_DONE : state,
                        memory_order_relaxed);
  const int64_t change = awaited_ops(launch) - before;
  if (change) awaited_count += (uint64_t)change;
}

static Launch* lock_slot(uint64_t key, int probe) {
  Launch* launch = &launches[(key + (uint64_t)probe * PROBE_STRIDE) % SLOTS];
  spin_lock(&launch->lock);
  return launch;
}

/* Returns the key's entry, locked, or null. */
static Launch* find(uint64_t key) {
  for (int probe = 0; key && probe < PROBES; probe++) {
    Launch* launch = lock_slot(key, probe);
    if (launch->key == key) return launch;
    spin_unlock(&launch->lock);
  }
  return NULL;
}

static void copy_dimensions(Launch* launch, const Signature* signature, const uint64_t* fields) {
  const uint8_t* field_of = signature->field_of;
  for (int axis = 0; axis < 3; axis++) {
    const uint64_t block = field_of[TYPE_BLOCK] ? fields[field_of[TYPE_BLOCK] + axis] : 0;
    uint64_t grid = field_of[TYPE_GRID] ? fields[field_of[TYPE_GRID] + axis] : 0;
    if (field_of[TYPE_THREADS] && block) grid = (fields[field_of[TYPE_THREADS] + axis] + block - 1) / block;
    launch->block[axis] = (uint32_t)block;
    launch->grid[axis] = (uint32_t)grid;
  }
  launch->shared_bytes =
      (uint32_t)(argument(signature, fields, TYPE_SHARED32) | argument(signature, fields, TYPE_SHARED64));
}

void launch_open(Call* call, uint64_t key, bool awaited) {
  /* Keys rise, and the table is larger than the caches. */
  const char* soon = (const char*)&launches[(key + 4) % SLOTS];
  prefetch_to_write(soon);
  prefetch_to_write(soon + sizeof(Launch) - 1);
  Launch* launch = lock_slot(key, 0);
  for (int probe = 1; state_of(launch) != LAUNCH_DONE && probe < PROBES; probe++) {
    spin_unlock(&launch->lock);
    launch = lock_slot(key, probe);
  }
  /* If the table is full of unfinished work, the op of the call that is pushed out will come without a caller. */
  update(launch, awaited ? LAUNCH_AWAITED : LAUNCH_OPEN, awaited);
  call->launch_is_awaited = awaited;
  call->further_ops = 0;

  const Signature* signature = call->signature;
  const uint64_t* fields = call->fields;
  launch->has_op = false;
  if (launch->has_context || call->context) context_assign(&contexts[launch - launches], call->context);
  launch->has_context = call->context != NULL;
  launch->note = 0;
  launch->key = call->launch_key = key;
  launch->signature = signature->id;
  launch->correlation_id = fields[FIELD_CORRELATION_ID];
  launch->begin_ns = fields[FIELD_BEGIN_NS];
  launch->path = (uint32_t)fields[FIELD_PATH];
  launch->flags = (uint16_t)(fields[FIELD_FLAGS] & ~(uint64_t)(FLAG_WALKED | FLAG_HAS_ARGUMENTS));
  launch->thread_id = fields[FIELD_THREAD_ID];
  launch->thread_name = (uint32_t)fields[FIELD_THREAD_NAME];
  launch->external_id = fields[FIELD_EXTERNAL_ID];
  launch->ranges = (uint32_t)fields[FIELD_RANGES];
  launch->device = (uint16_t)fields[FIELD_DEVICE];
  launch->direction = (uint8_t)fields[FIELD_DIRECTION];
  launch->from_device = signature->category == CATEGORY_COPY ? call->from_device : 0;
  launch->to_device = signature->category == CATEGORY_COPY ? call->to_device : 0;
  launch->stream = call->stream;
  launch->bytes = signature_bytes(signature, fields);
  copy_dimensions(launch, signature, fields);
  spin_unlock(&launch->lock);
}

void launch_set_note(uint64_t key, uint64_t note) {
  Launch* launch = find(key);
  if (!launch) return;
  launch->note = note;
  spin_unlock(&launch->lock);
}

SOME_CALLS static void settle(uint64_t key, bool awaited, int32_t uncounted_ops) {
  Launch* launch = find(key);
  if (!launch) return;
  update(launch, awaited ? LAUNCH_AWAITED : LAUNCH_DONE, launch->missing + uncounted_ops);
  spin_unlock(&launch->lock);
}

void launch_submitted(const Call* call, bool awaited) {
  const int32_t uncounted_ops = !call->launch_is_awaited + (int32_t)call->further_ops;
  if (!awaited || uncounted_ops) settle(call->launch_key, awaited, uncounted_ops);
}

bool launch_recall(uint64_t key, Origin* origin) {
  *origin = (Origin){0};
  Launch* launch = find(key);
  if (!launch) return false;
  origin->first = !launch->has_op;
  origin->has_context = launch->has_context;
  origin->note = launch->note;
  uint64_t* fields = origin->fields;
  fields[FIELD_BEGIN_NS] = launch->begin_ns;
  fields[FIELD_CORRELATION_ID] = launch->correlation_id;
  fields[FIELD_PATH] = launch->path;
  fields[FIELD_FLAGS] = launch->flags;
  fields[FIELD_THREAD_ID] = launch->thread_id;
  fields[FIELD_THREAD_NAME] = launch->thread_name;
  fields[FIELD_EXTERNAL_ID] = launch->external_id;
  fields[FIELD_RANGES] = launch->ranges;
  fields[FIELD_DEVICE] = launch->device;
  fields[FIELD_DIRECTION] = launch->direction;
  fields[FIELD_OP_FROM_DEVICE] = launch->from_device;
  fields[FIELD_OP_TO_DEVICE] = launch->to_device;
  fields[FIELD_OP_SIGNATURE] = launch->signature;
  fields[FIELD_OP_STREAM] = launch->stream;
  fields[FIELD_OP_BYTES] = launch->bytes;
  fields[FIELD_OP_SHARED_BYTES] = launch->shared_bytes;
  for (int axis = 0; axis < 3; axis++) {
    fields[FIELD_OP_GRID + axis] = launch->grid[axis];
    fields[FIELD_OP_BLOCK + axis] = launch->block[axis];
  }
  spin_unlock(&launch->lock);
  return true;
}

SOME_CALLS static Context* retain_context(uint64_t key) {
  Launch* launch = find(key);
  if (!launch) return NULL;
  Context* context = context_retain(contexts[launch - launches]);
  spin_unlock(&launch->lock);
  return context;
}

void launch_write(Ring* ring, uint64_t key, const Origin* origin, RecordKind kind, unsigned field_count) {
  Context* context = origin->has_context ? retain_context(key) : NULL;
  ring_write_in(ring, context, kind, origin->fields, field_count, NULL);
  context_release(context);
}

void launch_write_op(uint64_t key, Origin* origin, uint64_t begin_ns, uint64_t end_ns) {
  uint64_t* fields = origin->fields;
  const uint64_t call_begin_ns = fields[FIELD_BEGIN_NS];
  fields[FIELD_DURATION_NS] = begin_ns && end_ns > begin_ns ? end_ns - begin_ns : 0;
  if (end_ns < begin_ns && fields[FIELD_OP_KIND] != OP_BARRIER) {
    fields[FIELD_FLAGS] |= FLAG_NO_DURATION;
    status_add(STATUS_OPS_WITHOUT_DURATION, 1);
  }
  /* The runtime maps the GPU's clock to the host's only roughly. */
  if (begin_ns > call_begin_ns) fields[FIELD_BEGIN_NS] = begin_ns;
  if (call_begin_ns) {
    fields[FIELD_OP_DELAY_NS] = fields[FIELD_BEGIN_NS] - call_begin_ns;
  } else {
    status_add(STATUS_OPS_WITHOUT_CALL, 1);
  }
  Carrier* writer = carrier();
  if (writer) {
    launch_write(&writer->ring, key, origin, RECORD_OP, OP_FIELD_COUNT);
  } else {
    status_add(STATUS_LOST_BUFFER_FULL, 1);
  }

  /* A runtime may put barriers ahead of the work that a call asked for. */
  if (fields[FIELD_OP_KIND] == OP_BARRIER) return;
  /* Only now, since a flush that sees nothing awaited takes every op to be in a ring. */
  Launch* launch = find(key);
  if (!launch) return;
  launch->has_op = true;
  launch->note = origin->note;
  update(launch, state_of(launch), launch->missing - 1);
  if (launch->has_context && state_of(launch) == LAUNCH_DONE && contexts_are_crowded())
    context_assign(&contexts[launch - launches], NULL);
  spin_unlock(&launch->lock);
}

void launch_count_unfinished_op(uint64_t key) {
  unfinished_count++;
  settle(key, false, 0);
}

uint64_t launches_unreported(void) { return awaited_count + unfinished_count; }

uint64_t launches_awaited(void) { return awaited_count; }

/* Returns the slot, locked, if it holds a launch that began before the wait and still lacks an op. */
static Launch* lock_if_earlier(const LaunchWait* wait, size_t slot) {
  if (state_of(&launches[slot]) < LAUNCH_AWAITED) return NULL;
  Launch* launch = lock_slot(slot, 0);
  if (state_of(launch) >= LAUNCH_AWAITED && launch->begin_ns <= wait->begin_ns) return launch;
  spin_unlock(&launch->lock);
  return NULL;
}

static bool is_due(const LaunchWait* wait, const Launch* launch) {
  return wait->is_last || state_of(launch) != LAUNCH_OVERDUE;
}

LaunchWait launches_begin_wait(uint64_t timeout_ns, bool is_last) {
  const uint64_t begin_ns = now_ns();
  return (LaunchWait){.begin_ns = begin_ns, .deadline_ns = begin_ns + timeout_ns, .is_last = is_last};
}

bool launches_are_due(LaunchWait* wait) {
  for (; wait->slot < SLOTS && awaited_count; wait->slot++) {
    Launch* launch = lock_if_earlier(wait, wait->slot);
    if (!launch) continue;
    const bool due = is_due(wait, launch);
    spin_unlock(&launch->lock);
    if (due) return true;
  }
  return false;
}

void launches_give_up(const LaunchWait* wait) {
  for (size_t slot = wait->slot; slot < SLOTS && awaited_count; slot++) {
    Launch* launch = lock_if_earlier(wait, slot);
    if (!launch) continue;
    update(launch, LAUNCH_OVERDUE, launch->missing);
    spin_unlock(&launch->lock);
  }
}

void launches_visit(const LaunchWait* wait, void (*visit)(const PendingLaunch* launch, void* context), void* context) {
  for (size_t slot = 0; slot < SLOTS && awaited_count; slot++) {
    Launch* launch = lock_if_earlier(wait, slot);
    if (!launch) continue;
    const PendingLaunch pending = {.key = launch->key,
                                   .device = launch->device,
                                   .stream = launch->stream,
                                   .from_device = launch->from_device,
                                   .to_device = launch->to_device,
                                   .begin_ns = launch->begin_ns,
                                   .note = launch->note,
                                   .missing_ops = (uint64_t)launch->missing,
                                   .has_op = launch->has_op,
                                   .is_due = is_due(wait, launch)};
    spin_unlock(&launch->lock);
    visit(&pending, context);
  }
}

/* Remembers calls that give a GPU work until their ops come, so that each op record can stand alone. */
#pragma once

#include "record/call.h"
#include "store/format.h"
#include "store/rings.h"

enum { OP_FIELD_COUNT = FIELD_OP_BLOCKS_PER_UNIT + 1 };

/* HIP's keys are the probe's correlation ids. A runtime that numbers its own calls adds this to them. */
#define LAUNCH_KEY_OF_OTHER_RUNTIME (UINT64_C(1) << 63)

/* Enters the call under the key that its ops will carry, which is not zero. Call it before any can be reported.
 * `awaited` is what launch_submitted is expected to be given, which then has nothing to do. */
void launch_open(Call* call, uint64_t key, bool awaited);

/* Leaves a word of the back end's with the launch, for the origins of its ops. */
void launch_set_note(uint64_t key, uint64_t note);

/* The call has returned. If `awaited`, one op is expected, and the call's further ones. Each that never comes counts
 * as lost. Barriers are not counted. */
void launch_submitted(const Call* call, bool awaited);

typedef struct {
  /* An op record as far as the call tells. The begin is the call's. */
  uint64_t fields[OP_FIELD_COUNT];
  /* No op came for this call before. */
  bool first;
  bool has_context;
  /* The launch's note. What this is changed to is kept for the next op. */
  uint64_t note;
} Origin;

/* Returns false, with a cleared origin, for a key that is not in the table. */
bool launch_recall(uint64_t key, Origin* origin);

/* Writes a record of the origin's fields, in the launch's context. */
void launch_write(Ring* ring, uint64_t key, const Origin* origin, RecordKind kind, unsigned field_count);

/* Writes an op, and counts it off its call's. No op begins before its call. */
void launch_write_op(uint64_t key, Origin* origin, uint64_t begin_ns, uint64_t end_ns);

/* Counts an op that the runtime has said it will never report, and stops waiting for its call. */
void launch_count_unfinished_op(uint64_t key);

/* The number of those ops, and of the ones that are still to come. */
uint64_t launches_unreported(void);

/* The number of ops that are still to come. */
uint64_t launches_awaited(void);

/* A flush's wait for the launches made before it. Each thread that waits has a copy. */
typedef struct {
  uint64_t begin_ns, deadline_ns;
  /* The trace is ending, so this also waits for what earlier flushes gave up on. */
  bool is_last;
  /* No launch is due in the slots before this one. */
  size_t slot;
} LaunchWait;

LaunchWait launches_begin_wait(uint64_t timeout_ns, bool is_last);

/* Whether there is still an op to wait for. */
bool launches_are_due(LaunchWait* wait);

/* Spares later flushes the launches that are still due. Their ops are written if they come, and else are counted. */
void launches_give_up(const LaunchWait* wait);

typedef struct {
  /* The device and the stream are as in a record. */
  uint64_t key, device, stream, begin_ns, note, missing_ops;
  /* Of a copy, the devices at its ends. */
  uint16_t from_device, to_device;
  bool has_op, is_due;
} PendingLaunch;

/* Visits the launches before the wait that still lack an op, due or not. */
void launches_visit(const LaunchWait* wait, void (*visit)(const PendingLaunch* launch, void* context), void* context);

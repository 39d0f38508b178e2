/* Remembers calls that give a GPU work until their ops come, so that each op record can stand alone. */
#pragma once

#include "record/call.h"
#include "store/format.h"

enum { OP_FIELD_COUNT = FIELD_OP_REGISTERS + 1 };

/* HIP's keys are the probe's correlation ids. A runtime that numbers its own calls adds this to them. */
#define LAUNCH_KEY_OF_OTHER_RUNTIME (UINT64_C(1) << 63)

/* Enters the call under the key that its ops will carry, which is not zero. Call it before any can be reported.
 * `awaited` is what launch_submitted is expected to be given, which then has nothing to do. */
void launch_open(Call* call, uint64_t key, bool awaited);

/* The call has returned. If `awaited`, an op that never comes counts as lost. */
void launch_submitted(const Call* call, bool awaited);

typedef struct {
  /* An op record as far as the call tells. The begin is the call's. */
  uint64_t fields[OP_FIELD_COUNT];
  /* No op came for this call before. */
  bool first;
} Origin;

/* Returns false, with a cleared origin, for a key that is not in the table. */
bool launch_recall(uint64_t key, Origin* origin);

/* Writes an op, and stops waiting for its call. No op begins before its call. */
void launch_write_op(uint64_t key, Origin* origin, uint64_t begin_ns, uint64_t end_ns);

/* The number of calls whose first op is still to come. */
uint64_t launches_awaited(void);

/* Visits their devices (as in a record) and streams. */
void launches_visit_awaited(void (*visit)(uint64_t key, uint64_t device, uint64_t stream, void* context),
                            void* context);

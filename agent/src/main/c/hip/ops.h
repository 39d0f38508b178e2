/* HIP's callback for the GPU's work. */
#pragma once

#include "hip/api.h"
#include "record/call.h"

int hip_on_op(uint32_t op, const HipOp* record);

/* Opens the launch of a call that may report a barrier without asking first, so that the barrier gets its caller. */
void hip_ops_anticipate(Call* call);

/* Notes whether ops may still come. */
void hip_ops_tick(void);

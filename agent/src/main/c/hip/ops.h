/* HIP's callback for the GPU's work. */
#pragma once

#include "hip/api.h"

int hip_on_op(uint32_t op, const HipOp* record);

/* Notes whether ops may still come. */
void hip_ops_tick(void);

/* The two clocks that HIP stamps ops with. */
#pragma once

#include "hip/api.h"

/* Only once HIP has started. */
void hip_clocks_measure(void);

/* What to add to an op's times to get the trace's. */
uint64_t hip_clock_offset_ns(const HipOp* record, uint64_t call_begin_ns);

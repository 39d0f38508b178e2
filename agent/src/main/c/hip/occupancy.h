/* What a kernel takes of a compute unit. HIP's record of an op does not say, so HIP is asked after a launch. */
#pragma once

#include "record/call.h"

/* After a launch that succeeded and has its kernel's name: a handle that HIP has refused is not safe to follow. */
void hip_occupancy_learn(const Call* launch);

/* A module has gone, so a handle may come to mean other code. */
void hip_occupancy_doubt(void);

/* Adds it to a kernel's record, unless the op has come before the first launch of its shape has returned. */
void hip_occupancy_describe(uint64_t* op_fields);

/* Which release of HIP this is, and whether it can be traced. */
#pragma once

#include "hip/releases.h"

typedef enum { HIP_UNCHECKED, HIP_USABLE, HIP_UNUSABLE } HipUsability;

extern _Atomic HipUsability hip_usability;

/* Known once HIP has been checked. */
extern HipRelease hip_release;

/* Whether the probe's callback is in HIP's one tracer slot, as far as is known. */
extern atomic_bool hip_slot_is_ours;

void hip_runtime_found(const char* path, bool is_simulated);

/* Puts the runtime in the trace. `version` is zero if it cannot be asked for. */
void hip_runtime_define(int version);

/* Asks for the version, once. That initialises HIP, or waits until another thread has. */
void hip_runtime_check(void);

/* Whether calls can be traced. Called inside a callback, which HIP makes only once it has started. */
bool hip_is_usable(void);

bool hip_is_hooked(void);

/* Which release this thread's copy of HIP is, and whether it can be traced. */
#pragma once

/* Puts the runtime in the trace. `version` is zero if it cannot be asked for. */
void hip_runtime_define(int version);

/* Asks for the version, once. That initialises HIP, or waits until another thread has. */
void hip_runtime_check(void);

/* Whether calls can be traced. Called inside a callback, which HIP makes only once it has started. */
bool hip_is_usable(void);

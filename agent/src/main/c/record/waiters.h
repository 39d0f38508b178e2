/* Finds the Java thread that a native worker is working for: one that waits in a native call to a library whose code
 * the worker is running. */
#pragma once

#include "record/threads.h"

/* Gives a worker's record the path, ranges, id and context of that thread, or marks it if there are several. Does
 * nothing for a thread that has Java frames of its own. `context` may be null. Returns whether it had to take time to
 * look at a new stack. */
bool waiters_describe(const Caller* caller, uint64_t* fields, Context** context);

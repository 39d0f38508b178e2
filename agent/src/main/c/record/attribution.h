/* Finds the Java path of a call: by a stack walk, from a walk of the very same stack, or else by inference from walks
 * under the same chain of scopes. */
#pragma once

#include "record/memo.h"
#include "record/threads.h"

/* For a call of a GPU runtime. `kind` tells apart calls that share a chain. */
Attribution attribute_call(const Caller* caller, uint64_t kind, uint64_t time_ns);

/* Starts to fetch what attribute_call will need. */
void attribution_prefetch(const Caller* caller);

/* For a range or a mark, which is not worth a walk beyond the budget. `skipped` is as for stacks_walk. */
Attribution attribute_range(const Caller* caller, uint64_t kind, uint64_t time_ns, unsigned skipped);

/* Called before a downcall. Returns whether a critical downcall of this function has ever reached a GPU. */
bool attribution_prepare(const Caller* caller, uint64_t function);

/* Adds a path to the list below. */
void attribution_publish(uint32_t path);

/* The paths that have led to a GPU, in the order in which they first did; zero past the last. */
uint32_t attribution_gpu_path(size_t index);

/* Grows while walking cannot keep up. */
uint64_t attribution_strain(void);

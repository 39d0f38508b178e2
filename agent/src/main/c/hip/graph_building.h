/* Follows the calls that put nodes into graphs, even while tracing is paused, and notes the Java path of each. */
#pragma once

#include "record/call.h"

typedef enum {
  BUILD_CAPTURE_BEGIN,
  BUILD_CAPTURE_END,
  /* A call that gives a stream work while some stream is being captured. */
  BUILD_WORK,
  BUILD_NODE_ADD,
  BUILD_CHILD_ADD,
  /* hipGraphAddNode, which may do either. */
  BUILD_ANY_ADD,
  BUILD_CLONE,
  BUILD_GRAPH_DESTROY,
  BUILD_NODE_DESTROY,
} BuildStep;

enum { BUILD_STEP_COUNT = BUILD_NODE_DESTROY + 1 };

extern atomic_uint hip_open_captures;

static inline bool hip_is_capturing(void) { return atomic_load_explicit(&hip_open_captures, memory_order_relaxed); }

/* `arguments` is HIP's structure for the function that takes the step. */
void hip_build_begin(BuildStep step, const Call* call, const void* arguments);
void hip_build_end(BuildStep step, const Call* call, const void* arguments, bool succeeded);

/* The stream is about to be destroyed, and its capture with it. Takes its id, or HIP_EVERY_STREAM. */
void hip_build_abandon(uint64_t stream);

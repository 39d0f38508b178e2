/* Follows the application's executable graphs, so that each launch has a plan. */
#pragma once

#include "hip/graph_plans.h"
#include "record/call.h"

typedef enum {
  GRAPH_CREATED,
  GRAPH_UPDATED,
  GRAPH_NODE_SWITCHED,
  GRAPH_KERNEL_SET,
  GRAPH_COPY_SET,
  GRAPH_FILL_SET,
  /* In a way that is not followed, so its size or name is no longer known. */
  GRAPH_NODE_SET,
  GRAPH_CHILD_SET,
} GraphChange;

/* In all of these, `arguments` is HIP's structure for the function that does the thing. */

void hip_graph_changed(GraphChange change, const void* arguments, bool succeeded);

/* Called before HIP frees it, and another thread is given the same handle. */
void hip_graph_destroying(const void* arguments);

/* The first opens the call's launch. The second says how many ops to expect. */
void hip_graph_launching(Call* call, const void* arguments);
void hip_graph_launched(Call* call, const void* arguments);

/* Whether a graph without a plan has been launched. Nothing then says that its last op has come. */
bool hip_graph_ops_are_uncounted(void);

/* As graph_plan_shifted_packets, for the launch that has this note. */
uint32_t hip_graph_shifted_packets(uint64_t note);

/* As graph_plan_describe, for an op of the launch that has this note. */
bool hip_graph_describe(uint64_t* note, ReportedOp* op);

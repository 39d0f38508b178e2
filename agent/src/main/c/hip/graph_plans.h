/* The ops that a launch of a graph will make, and which node each op is of. HIP says neither. */
#pragma once

#include "hip/graph_nodes.h"
#include "store/format.h"

typedef struct {
  /* Without the further kernels of fills that are split, and with them. */
  uint32_t least_ops, ops;
  /* HIP reports the copies and fills that are commands first, and then those that are kernels. */
  uint32_t commands, kernels;
  /* They come in the order of `transfers`. */
  bool is_ordered;
  GraphNode transfers[];
} GraphPlan;

/* Returns null if memory has run out. The caller frees it. */
GraphPlan* graph_plan_create(const GraphNodes* graph);

/* How many copies and fills of each sort a launch has reported. */
typedef struct {
  uint16_t commands, kernels;
} GraphProgress;

/* A copy's or a fill's op. A size or a direction that is not known is zero. */
typedef struct {
  OpKind kind;
  bool is_kernel;
  uint64_t bytes, direction;
} GraphTransfer;

/* Adds to what HIP has said of a launch's next copy or fill whatever is certain. */
void graph_plan_describe(const GraphPlan* plan, GraphProgress* progress, GraphTransfer* transfer);

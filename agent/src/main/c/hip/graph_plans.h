/* The ops that a launch of a graph will make, and which node each op is of. HIP says neither. */
#pragma once

#include "hip/graph_nodes.h"
#include "store/format.h"

typedef struct {
  /* If HIP makes a command for every node, and if it uses the ready-made packets. */
  uint32_t least_ops, ops;
  /* With the packets, HIP reports the copies and fills that are commands first, and then the packets. */
  uint32_t commands, packets;
  /* They come in the order of `nodes`. */
  bool is_ordered;
  /* What HIP calls the packets cannot be believed. */
  bool has_wrong_names;
  /* A node for each of those ops. */
  GraphNode nodes[];
} GraphPlan;

/* Returns null if memory has run out. The caller frees it. */
GraphPlan* graph_plan_create(const GraphNodes* graph);

/* How many ops of each sort a launch has reported. */
typedef struct {
  uint16_t commands, packets;
} GraphProgress;

/* An op as HIP has reported it. What is not known is zero. */
typedef struct {
  OpKind kind;
  bool is_packet;
  const char* kernel_name;
  uint64_t bytes, direction;
} ReportedOp;

/* Corrects what HIP has said of a launch's next op, and adds whatever is certain. Returns false if not even its kind
 * is known. */
bool graph_plan_describe(const GraphPlan* plan, GraphProgress* progress, ReportedOp* op);

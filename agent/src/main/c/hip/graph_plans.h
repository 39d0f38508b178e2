/* The ops that a launch of a graph will make, and which node each op is of. HIP says neither. */
#pragma once

#include "hip/capture_paths.h"
#include "hip/graph_nodes.h"
#include "store/format.h"

/* What all of a graph's kernels of one name have in common. */
typedef struct {
  uint32_t name;
  CapturePath capture;
} NamedKernel;

typedef struct {
  /* If HIP makes a command for every node, and if it uses the ready-made packets. */
  uint32_t least_ops, ops;
  /* How many of those ops are commands even then. */
  uint32_t commands;
  /* The kernels come in the order of one of the two lists below; and so do the copies and fills. */
  bool is_ordered, has_ordered_transfers;
  /* What HIP calls the packets cannot be believed; or which times it gives to which. */
  bool has_wrong_names, has_shifted_times;
  /* A node for each op, in those two cases. */
  GraphNode *as_commands, *with_packets;
  /* Sorted by name. Empty if a kernel's name is not known. */
  NamedKernel* kernels;
  uint32_t kernel_count;
} GraphPlan;

/* Returns null if memory has run out. The caller frees it. */
GraphPlan* graph_plan_create(const GraphNodes* graph);

/* How many ops a launch has reported, and which of the plan's lists they have shown not to be its own. */
typedef struct {
  uint32_t ops : 30, is_not_as_commands : 1, is_not_with_packets : 1;
} GraphProgress;

/* How many packets HIP will report next in one go, if it may shift their times; else zero. */
uint32_t graph_plan_shifted_packets(const GraphPlan* plan, GraphProgress progress);

/* An op as HIP has reported it. What is not known is zero. */
typedef struct {
  OpKind kind;
  bool is_packet;
  const char* kernel_name;
  uint64_t bytes, direction;
  CapturePath capture;
} ReportedOp;

/* Corrects what HIP has said of a launch's next op, and adds whatever is certain. Returns false if not even its kind
 * is known. */
bool graph_plan_describe(const GraphPlan* plan, GraphProgress* progress, ReportedOp* op);

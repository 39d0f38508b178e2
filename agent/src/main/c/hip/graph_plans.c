#include "hip/graph_plans.h"

#include <sys/param.h>

#include "hip/graph_nodes.h"
#include "store/format.h"

/* Each op of a graph whose order is not known is compared with every transfer. */
enum { MAX_COMPARED = 1024 };

static bool has_op(const GraphNode* node) { return !node->is_disabled && !node->has_no_op; }

static uint32_t kernels_of(const GraphNodes* graph, const GraphNode* node) {
  return graph->has_branches ? 0 : node->kernels;
}

GraphPlan* graph_plan_create(const GraphNodes* graph) {
  const GraphNode* end = graph->nodes + graph->count;
  GraphPlan counts = {0};
  for (const GraphNode* node = graph->nodes; node < end; node++) {
    if (!has_op(node)) continue;
    const uint32_t kernels = kernels_of(graph, node);
    counts.least_ops++;
    counts.ops += MAX(kernels, 1);
    counts.kernels += kernels;
    counts.commands += node->kind != OP_KERNEL && !kernels;
  }
  const size_t transfers = counts.commands + counts.kernels;
  counts.is_ordered = !graph->has_branches && !graph->has_unknown_order && transfers < UINT16_MAX;
  GraphPlan* plan = malloc(sizeof *plan + transfers * sizeof(GraphNode));
  if (!plan) return NULL;
  *plan = counts;
  GraphNode *next_command = plan->transfers, *next_kernel = plan->transfers + plan->commands;
  for (const GraphNode* node = graph->nodes; node < end; node++) {
    if (!has_op(node) || node->kind == OP_KERNEL) continue;
    if (!kernels_of(graph, node)) *next_command++ = *node;
    for (uint32_t part = 0; part < kernels_of(graph, node); part++) {
      *next_kernel = *node;
      /* As for a call that HIP splits, the first op has all the bytes. */
      if (part) next_kernel->bytes = 0;
      next_kernel++;
    }
  }
  return plan;
}

/* HIP may go another way than the plan, as on another device than the graph's own. What it reports shows that. */
static const GraphNode* by_order(const GraphPlan* plan, GraphProgress progress, const GraphTransfer* transfer) {
  const bool in_step = transfer->is_kernel ? progress.commands == plan->commands && progress.kernels < plan->kernels
                                           : progress.commands < plan->commands;
  if (!plan->is_ordered || !in_step) return NULL;
  const GraphNode* node = &plan->transfers[progress.commands + (transfer->is_kernel ? progress.kernels : 0)];
  const bool size_agrees = transfer->bytes ? transfer->bytes == node->bytes : !node->is_staged;
  return node->kind == transfer->kind && size_agrees ? node : NULL;
}

static bool could_be(const GraphNode* node, const GraphTransfer* transfer) {
  if (node->kind != transfer->kind) return false;
  if (transfer->bytes) return !node->bytes || node->bytes == transfer->bytes;
  const bool has_gpu_end = node->direction > DIRECTION_HOST_TO_HOST;
  return !node->is_staged && (!transfer->direction || !has_gpu_end || node->direction == transfer->direction);
}

/* Takes what all the nodes that the op could be of have in common. */
static void by_agreement(const GraphPlan* plan, GraphTransfer* transfer) {
  const size_t count = plan->commands + plan->kernels;
  GraphNode common = {0};
  for (const GraphNode* node = plan->transfers; count <= MAX_COMPARED && node < plan->transfers + count; node++) {
    if (!could_be(node, transfer)) continue;
    if (!common.handle) common = *node;
    if (node->bytes != common.bytes) common.bytes = 0;
    if (node->direction != common.direction) common.direction = 0;
  }
  if (!transfer->bytes) transfer->bytes = common.bytes;
  if (common.direction) transfer->direction = common.direction;
}

void graph_plan_describe(const GraphPlan* plan, GraphProgress* progress, GraphTransfer* transfer) {
  const GraphNode* node = by_order(plan, *progress, transfer);
  if (node) {
    transfer->bytes = node->bytes;
    if (node->direction) transfer->direction = node->direction;
  } else {
    by_agreement(plan, transfer);
  }
  uint16_t* count = transfer->is_kernel ? &progress->kernels : &progress->commands;
  if (*count < UINT16_MAX) ++*count;
}

#include "hip/graph_plans.h"

#include "hip/graph_nodes.h"
#include "hip/library.h"
#include "store/format.h"

/* Each copy or fill of a graph whose order is not known is compared with every node. */
enum { MAX_COMPARED = 4096 };

static bool has_op(const GraphNode* node) { return !node->is_disabled && !node->has_no_op; }

/* Whether a line of nodes has packets, then something else, and then packets again. */
static bool has_interrupted_packets(const GraphNodes* graph) {
  for (const GraphNode* node = graph->nodes; node < graph->nodes + graph->count; node++) {
    const GraphNode* earlier = node - node->distance_in_line;
    if (!node->packets || earlier->packets) continue;
    while (!earlier->packets && earlier->distance_in_line) earlier -= earlier->distance_in_line;
    if (earlier->packets) return true;
  }
  return false;
}

GraphPlan* graph_plan_create(const GraphNodes* graph) {
  uint32_t least_ops = 0, commands = 0, packets = 0;
  for (const GraphNode* node = graph->nodes; node < graph->nodes + graph->count; node++) {
    if (!has_op(node)) continue;
    least_ops++;
    commands += !node->packets;
    packets += node->packets;
  }
  GraphPlan* plan = malloc(sizeof *plan + (commands + packets) * sizeof(GraphNode));
  if (!plan) return NULL;
  *plan = (GraphPlan){.least_ops = least_ops, .ops = commands + packets, .commands = commands, .packets = packets};
  plan->is_ordered = !graph->has_branches && !graph->has_unknown_order && plan->ops < UINT16_MAX;
  plan->has_wrong_names = hip->release.mixes_up_packet_names && has_interrupted_packets(graph);
  GraphNode *next_command = plan->nodes, *next_packet = plan->nodes + plan->commands;
  for (const GraphNode* node = graph->nodes; node < graph->nodes + graph->count; node++) {
    if (!has_op(node)) continue;
    if (!node->packets) *next_command++ = *node;
    for (int part = 0; part < node->packets; part++, next_packet++) {
      *next_packet = *node;
      /* As for a call that HIP splits, the first op has all the bytes. */
      if (part) next_packet->bytes = 0;
    }
  }
  return plan;
}

static bool could_be(const GraphNode* node, const ReportedOp* op) {
  if (node->kind != op->kind) return false;
  if (op->bytes) return !node->bytes || node->bytes == op->bytes;
  const bool has_gpu_end = node->direction > DIRECTION_HOST_TO_HOST;
  return !node->is_staged && (!op->direction || !has_gpu_end || node->direction == op->direction);
}

/* HIP may go another way than the plan, as on another device than the graph's own. The counts then show it. */
static const GraphNode* next_in_order(const GraphPlan* plan, GraphProgress progress, bool is_packet) {
  if (!plan->is_ordered) return NULL;
  if (!is_packet) return progress.commands < plan->commands ? &plan->nodes[progress.commands] : NULL;
  const bool in_step = progress.commands == plan->commands && progress.packets < plan->packets;
  return in_step ? &plan->nodes[plan->commands + progress.packets] : NULL;
}

/* Takes what all the nodes that the op could be of have in common. */
static void take_common(const GraphPlan* plan, ReportedOp* op) {
  GraphNode common = {0};
  for (const GraphNode* node = plan->nodes; plan->ops <= MAX_COMPARED && node < plan->nodes + plan->ops; node++) {
    if (!could_be(node, op)) continue;
    if (!common.handle) common = *node;
    if (node->bytes != common.bytes) common.bytes = 0;
    if (node->direction != common.direction) common.direction = 0;
  }
  if (!op->bytes) op->bytes = common.bytes;
  if (common.direction) op->direction = common.direction;
}

bool graph_plan_describe(const GraphPlan* plan, GraphProgress* progress, ReportedOp* op) {
  /* The plan has each kernel as a packet, so after this one the packets are out of step. */
  if (op->kind == OP_KERNEL && !op->is_packet) {
    progress->packets = UINT16_MAX;
    return true;
  }
  const GraphNode* node = next_in_order(plan, *progress, op->is_packet);
  uint16_t* count = op->is_packet ? &progress->packets : &progress->commands;
  if (*count < UINT16_MAX) ++*count;
  if (op->is_packet && plan->has_wrong_names) {
    if (!node) return false;
    *op = (ReportedOp){.kind = node->kind};
  }
  if (node && could_be(node, op)) {
    if (node->bytes) op->bytes = node->bytes;
    if (node->direction) op->direction = node->direction;
  } else if (op->kind != OP_KERNEL) {
    take_common(plan, op);
  }
  return true;
}

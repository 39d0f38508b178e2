#include "hip/graph_plans.h"

#include <sys/param.h>

#include "hip/capture_paths.h"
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

/* A command is reported in its turn, and a graph's packets together once that graph has ended. */
static int by_report(const void* a, const void* b) {
  const GraphNode *left = a, *right = b;
  const int64_t apart =
      (int64_t)(left->packets ? left->end_turn : left->turn) - (right->packets ? right->end_turn : right->turn);
  return apart ? (apart > 0) - (apart < 0) : (left->turn > right->turn) - (left->turn < right->turn);
}

static void list_with_packets(GraphPlan* plan) {
  GraphNode* list = memcpy(plan->with_packets, plan->as_commands, plan->least_ops * sizeof *list);
  qsort(list, plan->least_ops, sizeof *list, by_report);
  for (uint32_t from = plan->least_ops, to = plan->ops; from--;) {
    const GraphNode node = list[from];
    for (int part = MAX(node.packets, 1); part--;) {
      list[--to] = node;
      /* As for a call that HIP splits, the first op has all the bytes. */
      if (part) list[to].bytes = 0;
    }
  }
}

static CapturePath common_path(CapturePath a, CapturePath b) {
  return a.id == b.id ? (CapturePath){a.id, a.is_exact && b.is_exact} : (CapturePath){0};
}

static int by_name(const void* a, const void* b) {
  const uint32_t left = ((const NamedKernel*)a)->name, right = ((const NamedKernel*)b)->name;
  return (left > right) - (left < right);
}

static void list_kernels(GraphPlan* plan) {
  NamedKernel* list = plan->kernels;
  uint32_t count = 0;
  for (const GraphNode* node = plan->as_commands; node < plan->as_commands + plan->least_ops; node++) {
    if (node->kind != OP_KERNEL) continue;
    if (!node->name) return;
    list[count++] = (NamedKernel){node->name, node->capture};
    if (node->packet_name != node->name) list[count++] = (NamedKernel){node->packet_name, node->capture};
  }
  qsort(list, count, sizeof *list, by_name);
  for (uint32_t i = 0; i < count; i++) {
    if (!i || list[i].name != list[plan->kernel_count - 1].name) list[plan->kernel_count++] = list[i];
    NamedKernel* kept = &list[plan->kernel_count - 1];
    kept->capture = common_path(kept->capture, list[i].capture);
  }
}

GraphPlan* graph_plan_create(const GraphNodes* graph) {
  uint32_t least_ops = 0, commands = 0, ops = 0;
  for (const GraphNode* node = graph->nodes; node < graph->nodes + graph->count; node++) {
    if (!has_op(node)) continue;
    least_ops++;
    commands += !node->packets;
    ops += MAX(node->packets, 1);
  }
  GraphPlan* plan = malloc(sizeof *plan + (least_ops + ops) * sizeof(GraphNode) + 2 * least_ops * sizeof(NamedKernel));
  if (!plan) return NULL;
  GraphNode* nodes = (GraphNode*)(plan + 1);
  *plan = (GraphPlan){.least_ops = least_ops,
                      .ops = ops,
                      .commands = commands,
                      .is_ordered = !graph->has_branches && !graph->has_unplaced_child,
                      .has_ordered_transfers = !graph->has_unknown_order,
                      .has_shifted_times = hip->release.shifts_packet_times,
                      .has_wrong_names = hip->release.mixes_up_packet_names && has_interrupted_packets(graph),
                      .as_commands = nodes,
                      .with_packets = nodes + least_ops,
                      .kernels = (NamedKernel*)(nodes + least_ops + ops)};
  for (const GraphNode* node = graph->nodes; node < graph->nodes + graph->count; node++) {
    if (has_op(node)) *nodes++ = *node;
  }
  list_with_packets(plan);
  list_kernels(plan);
  return plan;
}

uint32_t graph_plan_shifted_packets(const GraphPlan* plan, GraphProgress progress) {
  if (!plan->has_shifted_times || !plan->is_ordered || progress.is_not_with_packets) return 0;
  const GraphNode* list = plan->with_packets;
  uint32_t end = progress.ops;
  while (end < plan->ops && list[end].packets && list[end].end_turn == list[progress.ops].end_turn) end++;
  return end - progress.ops;
}

static bool could_be(const GraphNode* node, const ReportedOp* op) {
  if (node->kind != op->kind) return false;
  if (op->bytes) return !node->bytes || node->bytes == op->bytes;
  const bool has_gpu_end = node->direction > DIRECTION_HOST_TO_HOST;
  return !node->is_staged && (!op->direction || !has_gpu_end || node->direction == op->direction);
}

static bool is_alike(const GraphNode* node, const ReportedOp* op, uint32_t name) {
  if (node->kind != op->kind) return false;
  return op->kind != OP_KERNEL || !node->name || name == node->name || name == node->packet_name;
}

/* HIP makes a command for every node if it keeps no packets, or runs the graph on another device than its own. Each
 * list holds until an op does not fit it. Sets the op's node in each, or null. */
static void advance(const GraphPlan* plan, GraphProgress* progress, const ReportedOp* op, uint32_t name,
                    const GraphNode* next[2]) {
  const uint32_t index = progress->ops++;
  const GraphNode* command = plan->is_ordered && index < plan->least_ops ? &plan->as_commands[index] : NULL;
  const GraphNode* planned = plan->is_ordered && index < plan->ops ? &plan->with_packets[index] : NULL;
  const bool is_mixed_up = op->is_packet && plan->has_wrong_names;
  progress->is_not_as_commands |= !command || op->is_packet || !is_alike(command, op, name);
  progress->is_not_with_packets |=
      !planned || op->is_packet != (planned->packets > 0) || !(is_mixed_up || is_alike(planned, op, name));
  /* Sizes are not always reported rightly, so one counts only against a list if it fits the other. */
  if (!progress->is_not_as_commands && !progress->is_not_with_packets && plan->has_ordered_transfers) {
    progress->is_not_as_commands = could_be(planned, op) && !could_be(command, op);
    progress->is_not_with_packets = could_be(command, op) && !could_be(planned, op);
  }
  const bool is_placed = plan->has_ordered_transfers || (op->kind == OP_KERNEL && !is_mixed_up);
  next[0] = is_placed && !progress->is_not_with_packets ? planned : NULL;
  next[1] = is_placed && !progress->is_not_as_commands ? command : NULL;
}

/* Leaves in `common`, which begins as all zeros, what is the same in each node that the op could be of. */
static void narrow(GraphNode* common, const GraphNode* node, const ReportedOp* op) {
  if (!node || !could_be(node, op)) return;
  if (!common->handle) *common = *node;
  if (node->bytes != common->bytes) common->bytes = 0;
  if (node->direction != common->direction) common->direction = 0;
  common->capture = common_path(common->capture, node->capture);
}

static CapturePath path_by_name(const GraphPlan* plan, uint32_t name) {
  const NamedKernel* found =
      bsearch(&(NamedKernel){.name = name}, plan->kernels, plan->kernel_count, sizeof *found, by_name);
  return found ? found->capture : (CapturePath){0};
}

bool graph_plan_describe(const GraphPlan* plan, GraphProgress* progress, ReportedOp* op) {
  const uint32_t name = graph_name_hash(op->kernel_name);
  const GraphNode* next[2];
  advance(plan, progress, op, name, next);
  if (op->is_packet && plan->has_wrong_names) {
    if (!next[0]) return false;
    *op = (ReportedOp){.kind = next[0]->kind};
  }
  GraphNode common = {0};
  for (size_t i = 0; i < COUNT_OF(next); i++) narrow(&common, next[i], op);
  if (!common.handle && op->kind == OP_KERNEL) {
    common.capture = path_by_name(plan, name);
  } else if (!common.handle && plan->ops <= MAX_COMPARED) {
    for (uint32_t i = 0; i < plan->ops; i++) narrow(&common, &plan->with_packets[i], op);
  }
  if (!op->bytes) op->bytes = common.bytes;
  if (common.direction) op->direction = common.direction;
  op->capture = common.capture;
  return true;
}

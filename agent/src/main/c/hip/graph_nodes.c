#include "hip/graph_nodes.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "hip/api.h"
#include "hip/capture_paths.h"
#include "hip/compiler.h"
#include "hip/library.h"
#include "store/format.h"

enum { MAX_NODES = 1 << 17 };

/* HIP fills the part that is aligned to this with one kernel, and each end with another. */
enum { FILL_ALIGNMENT = 16 };

/* One reading of a graph and its children. */
typedef struct {
  GraphNodes* graph;
  size_t capacity;
  uint32_t turns;
} Reading;

uint32_t graph_name_hash(const char* kernel_name) {
  return kernel_name ? (uint32_t)hash_bytes(0, kernel_name, strlen(kernel_name)) | 1 : 0;
}

/* HIP tells the two apart in the same way. */
const char* graph_kernel_name(uint64_t function) {
  if (!hip->kernel_name || !hip->kernel_name_of_stub) return NULL;
  const char* of_stub = hip->kernel_name_of_stub(function, 0);
  return of_stub ? of_stub : hip->kernel_name(function);
}

void graph_node_set_kernel(GraphNode* node, const char* name) {
  char* demangled = name && hip->release.demangles_packet_names ? hip_compiler_demangle(name) : NULL;
  node->name = graph_name_hash(name);
  node->packet_name = demangled ? graph_name_hash(demangled) : node->name;
  free(demangled);
}

/* A symbol or an array has no pointer. */
static int memory_type(uint64_t pointer) {
  HipPointerAttributes attributes;
  if (!pointer) return HIP_MEMORY_DEVICE;
  return hip->pointer_attributes(&attributes, pointer) == 0 ? attributes.type : HIP_MEMORY_UNREGISTERED;
}

void graph_node_set_copy(GraphNode* node, uint64_t to, uint64_t from, uint64_t bytes) {
  const int to_type = memory_type(to), from_type = memory_type(from);
  const bool is_managed = to_type > HIP_MEMORY_DEVICE || from_type > HIP_MEMORY_DEVICE;
  node->bytes = bytes;
  node->direction =
      is_managed ? 0 : DIRECTION_HOST_TO_HOST + (to_type == HIP_MEMORY_DEVICE) + 2 * (from_type == HIP_MEMORY_DEVICE);
  node->is_staged = to_type == HIP_MEMORY_UNREGISTERED || from_type == HIP_MEMORY_UNREGISTERED;
  node->has_no_op = !bytes || (to_type == HIP_MEMORY_UNREGISTERED && from_type == HIP_MEMORY_UNREGISTERED);
  node->packets = hip->release.graphs_transfer_by_packets && !node->is_staged;
}

static uint8_t parts_of_fill(uint64_t to, uint64_t bytes) {
  const uint64_t head = MIN(-to % FILL_ALIGNMENT, bytes), rest = bytes - head;
  return (head > 0) + (rest >= FILL_ALIGNMENT) + (rest % FILL_ALIGNMENT > 0);
}

void graph_node_set_fill(GraphNodes* graph, GraphNode* node, const HipFillParameters* fill, uint64_t depth) {
  const uint64_t row_bytes = fill->width * fill->element_bytes, rows = fill->height * depth;
  node->bytes = row_bytes * rows;
  node->has_no_op = !node->bytes;
  node->packets = hip->release.graphs_transfer_by_packets;
  if (!node->packets || (rows > 1 && fill->pitch != row_bytes)) return;
  const uint8_t parts = parts_of_fill(fill->to, node->bytes);
  if (hip->release.splits_fills) {
    node->packets = parts;
  } else if (parts > 1) {
    graph->has_unknown_order = true;
  }
}

void graph_node_set_unknown(GraphNodes* graph, GraphNode* node) {
  node->name = node->packet_name = 0;
  if (node->kind != OP_COPY && node->kind != OP_FILL) return;
  node->bytes = node->direction = 0;
  node->is_staged = false;
  node->packets = MIN(node->packets, 1);
  graph->has_unknown_order = true;
}

/* An application that changes many nodes before each launch tends to go through them in order. */
GraphNode* graph_nodes_find(GraphNodes* graph, uint64_t handle) {
  for (size_t i = 0; i < graph->count; i++) {
    const size_t index = (graph->last_found + i) % graph->count;
    if (graph->nodes[index].handle == handle) return &graph->nodes[graph->last_found = index];
  }
  return NULL;
}

/* HIP's getters give nothing, or old values, for a copy in one dimension, and no depth for a fill. Its drawing of a
 * graph has them all. Returns that text, for the caller to free, or null. */
static char* draw(uint64_t graph, unsigned flag) {
  const int file = memfd_create("hiptrace-graph", MFD_CLOEXEC);
  if (file < 0) return NULL;
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  const off_t bytes = hip->print_graph(graph, path, flag) == 0 ? lseek(file, 0, SEEK_END) : 0;
  char* text = bytes > 0 ? calloc(1, (size_t)bytes + 1) : NULL;
  if (text && pread(file, text, (size_t)bytes, 0) != bytes) *text = 0;
  close(file);
  return text;
}

static void parse_copy(const char* label, GraphNodes* graph, GraphNode* node) {
  const char *ends = strstr(label, "size} | {"), *extent = strstr(label, "{Width");
  void *from, *to;
  uint64_t from_pitch, to_pitch, width, height, depth;
  if (!ends || !extent ||
      sscanf(ends, "size} | {%" SCNu64 " | %p | %*u | %*u | %" SCNu64 " | %p", &from_pitch, &from, &to_pitch, &to) !=
          4 ||
      sscanf(extent, "{Width | %" SCNu64 "} | {Height | %" SCNu64 "} | {Depth | %" SCNu64, &width, &height, &depth) !=
          3) {
    return;
  }
  graph_node_set_copy(node, (uint64_t)to, (uint64_t)from, width * height * depth);
  if (!from_pitch && !to_pitch) return;
  if (node->direction != DIRECTION_DEVICE_TO_DEVICE) node->packets = 0;
  /* An array's width is not in bytes. */
  if (!from || !to) node->bytes = 0;
}

static void parse_fill(const char* label, GraphNodes* graph, GraphNode* node) {
  HipFillParameters fill;
  void* to;
  uint64_t depth = 1;
  if (sscanf(label, "} | {%*u | %*p | %p | %" SCNu64 " | %*u | %u | %" SCNu64 " | %" SCNu64 " | %" SCNu64, &to,
             &fill.pitch, &fill.element_bytes, &fill.width, &fill.height, &depth) < 5) {
    return;
  }
  fill.to = (uint64_t)to;
  graph_node_set_fill(graph, node, &fill, depth);
}

static int by_handle(const void* a, const void* b) {
  const uint64_t left = (*(GraphNode*const*)a)->handle, right = (*(GraphNode*const*)b)->handle;
  return (left > right) - (left < right);
}

/* A label lists the names of its values, and then the values. The first two are the node's number and its handle. */
static void parse_labels(char* text, GraphNodes* graph, GraphNode** sorted, size_t count) {
  for (char *label = text, *end; (label = strstr(label, "| node handle")) && (end = strchr(label, '"'));
       label = end + 1) {
    *end = 0;
    const char* values = strchr(label, '}');
    void* handle;
    if (!values || sscanf(values, "} | {%*u | %p", &handle) != 1) continue;
    const GraphNode* wanted = &(GraphNode){.handle = (uint64_t)handle};
    GraphNode** found = bsearch(&wanted, sorted, count, sizeof *sorted, by_handle);
    if (found) ((*found)->kind == OP_COPY ? parse_copy : parse_fill)(values, graph, *found);
  }
}

static void describe(uint64_t handle, GraphNodes* graph, OpKind kind) {
  GraphNode** sorted = malloc(graph->count * sizeof *sorted);
  size_t count = 0;
  for (size_t i = 0; sorted && i < graph->count; i++) {
    if (graph->nodes[i].kind == kind) sorted[count++] = &graph->nodes[i];
  }
  char* text = count ? draw(handle, kind == OP_COPY ? HIP_PRINT_COPIES : HIP_PRINT_FILLS) : NULL;
  if (text) {
    qsort(sorted, count, sizeof *sorted, by_handle);
    parse_labels(text, graph, sorted, count);
  }
  free(text);
  free(sorted);
}

/* Returns the node that this one follows with no fork or join between them, or zero. */
static uint64_t previous_in_line(uint64_t node) {
  uint64_t previous = 0;
  size_t count = 0;
  const bool is_single = hip->node_dependencies(node, NULL, &count) == 0 && count == 1 &&
                         hip->node_dependencies(node, &previous, &count) == 0 &&
                         hip->node_dependents(previous, NULL, &count) == 0 && count == 1;
  return is_single ? previous : 0;
}

static uint32_t distance_to(const GraphNodes* graph, uint64_t handle) {
  for (uint32_t distance = 1; handle && distance <= graph->count; distance++) {
    if (graph->nodes[graph->count - distance].handle == handle) return distance;
  }
  return 0;
}

static OpKind kind_of(int type) {
  if (type == HIP_NODE_COPY || type == HIP_NODE_COPY_FROM_SYMBOL || type == HIP_NODE_COPY_TO_SYMBOL) return OP_COPY;
  return type == HIP_NODE_KERNEL ? OP_KERNEL : type == HIP_NODE_FILL ? OP_FILL : OP_BARRIER;
}

uint64_t* graph_node_handles(uint64_t graph, size_t* count) {
  *count = 0;
  if (hip->graph_nodes(graph, NULL, count) != 0 || *count > MAX_NODES) return NULL;
  uint64_t* nodes = malloc((*count + 1) * sizeof *nodes);
  if (nodes && (!*count || hip->graph_nodes(graph, nodes, count) == 0)) return nodes;
  free(nodes);
  return NULL;
}

static void read_kernel(GraphNode* node) {
  HipKernelParameters kernel;
  if (hip->kernel_of_node && hip->kernel_of_node(node->handle, &kernel) == 0) {
    graph_node_set_kernel(node, graph_kernel_name(kernel.function));
  }
}

static bool add_graph(uint64_t handle, Reading* reading, int depth);

static bool add_node(uint64_t owner, uint64_t handle, uint64_t previous, Reading* reading, int depth) {
  GraphNodes* graph = reading->graph;
  int type;
  uint64_t child;
  if (hip->node_type(handle, &type) != 0) return false;
  if (type == HIP_NODE_GRAPH) {
    graph->has_unplaced_child |= hip->release.mixes_up_packet_names;
    return hip->child_graph(handle, &child) == 0 && add_graph(child, reading, depth + 1);
  }
  const OpKind kind = kind_of(type);
  GraphNode node = {.handle = handle,
                    .kind = kind,
                    .packets = kind == OP_KERNEL,
                    .has_no_op = kind == OP_BARRIER,
                    .is_in_child = depth > 0,
                    .distance_in_line = distance_to(graph, previous),
                    .turn = ++reading->turns,
                    .capture = capture_paths_find(owner, handle)};
  if (kind == OP_KERNEL) read_kernel(&node);
  graph->nodes[graph->count++] = node;
  return true;
}

static bool make_room(Reading* reading, size_t count) {
  if ((reading->capacity += count) > MAX_NODES) return false;
  GraphNode* grown = realloc(reading->graph->nodes, (reading->capacity + 1) * sizeof *grown);
  if (grown) reading->graph->nodes = grown;
  return grown != NULL;
}

static bool add_graph(uint64_t handle, Reading* reading, int depth) {
  GraphNodes* graph = reading->graph;
  const size_t first = graph->count;
  size_t count = 0;
  uint64_t* nodes = depth <= GRAPH_MAX_DEPTH ? graph_node_handles(handle, &count) : NULL;
  bool is_read = nodes && make_room(reading, count);
  for (size_t i = 0; i < count && is_read; i++) {
    const uint64_t previous = previous_in_line(nodes[i]);
    graph->has_branches |= i && !previous;
    is_read = add_node(handle, nodes[i], previous, reading, depth);
  }
  free(nodes);
  const uint32_t end_turn = ++reading->turns;
  for (size_t i = first; i < graph->count; i++) {
    if (!graph->nodes[i].end_turn) graph->nodes[i].end_turn = end_turn;
  }
  return is_read;
}

bool graph_nodes_read(uint64_t graph, GraphNodes* read) {
  *read = (GraphNodes){0};
  if (!add_graph(graph, &(Reading){.graph = read}, 0)) {
    free(read->nodes);
    return false;
  }
  describe(graph, read, OP_COPY);
  describe(graph, read, OP_FILL);
  for (size_t i = 0; i < read->count; i++) {
    GraphNode* node = &read->nodes[i];
    const bool is_described = node->kind == OP_KERNEL || node->bytes || node->direction || node->has_no_op;
    if (!is_described) graph_node_set_unknown(read, node);
  }
  return true;
}

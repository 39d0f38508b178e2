/* Which Java path put each node into its graph. HIP reuses addresses, so a graph or node must be forgotten before it is
 * freed. Any thread may call. */
#pragma once

/* Zero if it is not known. */
typedef struct {
  uint32_t id;
  bool is_exact;
} CapturePath;

void capture_paths_add(uint64_t graph, uint64_t node, CapturePath path);

/* Notes that a node holds a graph of its own, which then ends with it. */
void capture_paths_add_child(uint64_t graph, uint64_t node, uint64_t child);

CapturePath capture_paths_find(uint64_t graph, uint64_t node);

void capture_paths_forget_graph(uint64_t graph);
void capture_paths_forget_node(uint64_t node);

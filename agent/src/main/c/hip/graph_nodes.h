/* The nodes of a graph, as HIP describes them. Called between hip_own_call_begin and its end. */
#pragma once

#include "hip/api.h"

typedef struct {
  uint64_t handle;
  /* Of a copy or fill. The size and the direction are zero if they are not known. */
  uint64_t bytes;
  uint8_t direction;
  /* An OpKind. A node that gives the GPU no work has that of a barrier. */
  uint8_t kind;
  /* How many ready-made packets HIP may keep for it. With none, HIP makes a command for it in each launch. */
  uint8_t packets;
  /* One end of the copy is pageable, and so HIP reports its size. */
  bool is_staged;
  /* As for a copy within pageable memory. */
  bool has_no_op;
  bool is_disabled;
  /* How many places back the node is that it follows with no fork or join between them, or zero. */
  uint32_t distance_in_line;
} GraphNode;

typedef struct {
  /* Each comes after those that it depends on. A child graph's are among them. */
  GraphNode* nodes;
  size_t count;
  bool has_branches;
  /* The order of the ops cannot be told even without branches. */
  bool has_unknown_order;
} GraphNodes;

/* Returns false if HIP refuses, or the graph is too large. Otherwise the caller frees the nodes. */
bool graph_nodes_read(uint64_t graph, GraphNodes* read);

/* Returns null if there is none. */
GraphNode* graph_nodes_find(const GraphNodes* graph, uint64_t handle);

/* These give a node new parameters. */
void graph_node_set_copy(GraphNode* node, uint64_t to, uint64_t from, uint64_t bytes);
void graph_node_set_fill(GraphNodes* graph, GraphNode* node, const HipFillParameters* fill, uint64_t depth);
void graph_node_set_unknown(GraphNodes* graph, GraphNode* node);

/* The nodes of a graph, as HIP describes them. Called between hip_own_call_begin and its end. */
#pragma once

#include "hip/api.h"
#include "hip/capture_paths.h"

enum { GRAPH_MAX_DEPTH = 16 };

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
  bool is_in_child;
  /* How many places back the node is that it follows with no fork or join between them, or zero. */
  uint32_t distance_in_line;
  /* When it, and the end of its own graph, come in a run through all the nodes. */
  uint32_t turn, end_turn;
  /* Of a kernel, the hashes of what HIP calls its command and its packet. Zero if they are not known. */
  uint32_t name, packet_name;
  CapturePath capture;
} GraphNode;

typedef struct {
  /* Each comes after those that it depends on. A child graph's are among them. */
  GraphNode* nodes;
  size_t count;
  bool has_branches;
  /* Even without branches, it cannot be told when a child graph's ops come; or when the copies and fills do. */
  bool has_unplaced_child;
  bool has_unknown_order;
  size_t last_found;
} GraphNodes;

/* Returns false if HIP refuses, or the graph is too large. Otherwise the caller frees the nodes. */
bool graph_nodes_read(uint64_t graph, GraphNodes* read);

/* A graph's own nodes, for the caller to free. Returns null if HIP refuses, or there are too many. */
uint64_t* graph_node_handles(uint64_t graph, size_t* count);

/* Returns null if there is none. */
GraphNode* graph_nodes_find(GraphNodes* graph, uint64_t handle);

/* Zero only for null. */
uint32_t graph_name_hash(const char* kernel_name);

/* The name of the function or stub in a kernel node's parameters, which HIP must have accepted. */
const char* graph_kernel_name(uint64_t function);

/* These give a node new parameters. */
void graph_node_set_kernel(GraphNode* node, const char* name);
void graph_node_set_copy(GraphNode* node, uint64_t to, uint64_t from, uint64_t bytes);
void graph_node_set_fill(GraphNodes* graph, GraphNode* node, const HipFillParameters* fill, uint64_t depth);
void graph_node_set_unknown(GraphNodes* graph, GraphNode* node);

/* Which Java path put each node into a graph, by the id that CUPTI gives the node and its ops. Any thread may call. */
#pragma once

#include "cuda/callbacks.h"
#include "cuda/cupti_api.h"
#include "record/memo.h"

/* The thread enters or leaves a call that makes nodes out of other nodes. */
void graph_paths_on_change(GraphChange change, bool is_entering);

void graph_paths_on_node(uint32_t event, const CuptiGraph* graph);

void graph_paths_add(uint64_t node_id, Attribution site);

/* Gives an op the path of its node, if that is known. */
void graph_paths_describe(uint64_t node_id, uint64_t* fields);

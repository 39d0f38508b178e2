/* The paths of a graph's ops on CUDA. A node's handle stands in for its id. */
#include "cuda/graph_paths.h"

#include "check.h"
#include "cuda/activity.h"
#include "cuda/cupti_library.h"
#include "read_back.h"
#include "record/launches.h"

enum { PATH = 77 };

static uint64_t node(uint64_t graph, uint64_t index) { return graph << 32 | index; }
static int tell_id(void* handle, uint64_t* id) { return *id = (uint64_t)handle, 0; }

static void clone_node(uint64_t original, uint64_t copy) {
  cupti.node_id = tell_id;
  const CuptiGraph event = {.node = (void*)copy, .original_node = (void*)original};
  graph_paths_on_change(GRAPH_COPIED, true);
  graph_paths_on_node(RESOURCE_NODE_CREATED, &event);
  graph_paths_on_node(RESOURCE_NODE_CLONED, &event);
  graph_paths_on_change(GRAPH_COPIED, false);
}

static const uint64_t* written(const void* record) {
  static const Signature SIGNATURE = {.id = 1, .category = CATEGORY_GRAPH_LAUNCH};
  launch_open(&(Call){.signature = &SIGNATURE, .fields = {[FIELD_BEGIN_NS] = 1}}, cuda_launch_key(0), true);
  cupti_activity_write(record, 0, 1000);
  CHECK_EQUAL(collect(), 1);
  return collected[0].fields;
}

static const uint64_t* kernel_of(uint64_t id) {
  return written(&(CuptiKernel){.kind = ACTIVITY_KERNEL, .begin_ns = 5, .end_ns = 6, .graph_node_id = id});
}

TEST(each_kind_of_op_of_a_graph_has_its_nodes_path_through_clones) {
  open_trace(1, false);
  graph_paths_add(node(1, 0), (Attribution){PATH, FLAG_PATH_EXACT});
  graph_paths_add(node(1, 1), (Attribution){PATH + 1, 0});
  clone_node(node(1, 0), node(2, 1));
  clone_node(node(2, 1), node(3, 5));
  clone_node(node(1, 1), node(3, 6));

  CHECK_EQUAL(kernel_of(node(3, 5))[FIELD_OP_CAPTURE_PATH], PATH);
  CHECK(kernel_of(node(3, 5))[FIELD_FLAGS] & FLAG_CAPTURE_PATH_EXACT);
  CHECK(!(kernel_of(node(3, 6))[FIELD_FLAGS] & FLAG_CAPTURE_PATH_EXACT));
  CuptiTransfer transfer = {.begin_ns = 5, .end_ns = 6, .graph_node_id = node(3, 6), .peer_graph_node_id = node(3, 5)};
  transfer.kind = ACTIVITY_COPY;
  CHECK_EQUAL(written(&transfer)[FIELD_OP_CAPTURE_PATH], PATH + 1);
  transfer.kind = ACTIVITY_FILL;
  CHECK_EQUAL(written(&transfer)[FIELD_OP_CAPTURE_PATH], PATH + 1);
  transfer.kind = ACTIVITY_PEER_COPY;
  CHECK_EQUAL(written(&transfer)[FIELD_OP_CAPTURE_PATH], PATH);
}

TEST(a_graph_made_before_the_hook_has_no_path) {
  open_trace(1, false);
  clone_node(node(1, 0), node(2, 0));
  CHECK_EQUAL(kernel_of(node(2, 0))[FIELD_OP_CAPTURE_PATH], 0);
}

TEST(the_path_of_a_graph_that_may_have_been_updated_is_not_exact) {
  open_trace(1, false);
  graph_paths_add(node(1, 0), (Attribution){PATH, FLAG_PATH_EXACT});
  graph_paths_on_change(GRAPH_UPDATED, true);
  CHECK_EQUAL(kernel_of(node(1, 0))[FIELD_OP_CAPTURE_PATH], PATH);
  CHECK(!(kernel_of(node(1, 0))[FIELD_FLAGS] & FLAG_CAPTURE_PATH_EXACT));
}

TEST(a_graph_in_use_keeps_its_paths_while_a_million_nodes_come_and_go) {
  open_trace(1, false);
  graph_paths_add(node(1, 0), (Attribution){PATH, 0});
  graph_paths_add(node(1, 1), (Attribution){PATH, 0});
  uint64_t fields[OP_FIELD_COUNT] = {0};
  for (uint64_t graph = 2; graph < 2002; graph++) {
    for (uint64_t index = 0; index < 500; index++) graph_paths_add(node(graph, index), (Attribution){PATH + 1, 0});
    graph_paths_describe(node(1, 0), fields);
    CHECK_EQUAL(fields[FIELD_OP_CAPTURE_PATH], PATH);
  }
  CHECK_EQUAL(kernel_of(node(1, 1))[FIELD_OP_CAPTURE_PATH], 0);
  CHECK(strstr(defined_text(count_definitions()), "no capture path"));
}

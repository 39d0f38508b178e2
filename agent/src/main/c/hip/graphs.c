#include "hip/graphs.h"

#include "hip/api.h"
#include "hip/errors.h"
#include "hip/flush.h"
#include "hip/graph_nodes.h"
#include "hip/graph_plans.h"
#include "hip/library.h"
#include "record/call.h"
#include "record/launches.h"
#include "store/format.h"
#include "store/notices.h"

enum { SLOTS = 1 << 14, PROBES = 16 };

/* A graph that is changed or destroyed leaves its plan behind for the ops still to come, until the slot is needed. */
typedef struct {
  /* Zero once it is left behind. */
  uint64_t handle;
  /* Rises with each plan, and gives the slot as its remainder. */
  uint32_t id;
  GraphNodes graph;
  GraphPlan* plan;
} Entry;

/* A launch's note. */
typedef union {
  uint64_t word;
  struct {
    uint32_t id;
    GraphProgress progress;
  };
} Note;

/* How the arguments of the functions begin, in hip_api_data_t. */
typedef union {
  struct {
    const uint64_t* created;
    uint64_t room_for_created, graph;
  } create;
  struct {
    uint64_t handle;
    union {
      uint64_t graph, node;
    };
    union {
      unsigned is_enabled;
      const HipKernelParameters* kernel;
      const HipFillParameters* fill;
      struct {
        uint64_t to, from, bytes;
      } copy;
    };
  };
} Arguments;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Entry entries[SLOTS];
static uint32_t plans_made;
static atomic_bool ops_are_uncounted;

static Entry* probe(uint64_t handle, int attempt) {
  return &entries[(hash_mix(0, handle) + (uint64_t)attempt) % SLOTS];
}

static Entry* find(uint64_t handle) {
  for (int attempt = 0; handle && attempt < PROBES; attempt++) {
    if (probe(handle, attempt)->handle == handle) return probe(handle, attempt);
  }
  return NULL;
}

/* Leaves a graph's plan behind, and hands its nodes to the caller. Returns false if it has none. */
static bool take(uint64_t handle, GraphNodes* graph) {
  pthread_mutex_lock(&lock);
  Entry* entry = find(handle);
  *graph = entry ? entry->graph : (GraphNodes){0};
  if (entry) entry->handle = 0;
  pthread_mutex_unlock(&lock);
  return entry != NULL;
}

static void forget(uint64_t handle) {
  GraphNodes graph;
  take(handle, &graph);
  free(graph.nodes);
}

/* Takes the nodes over. */
static void put(uint64_t handle, GraphNodes graph) {
  GraphPlan* plan = graph_plan_create(&graph);
  pthread_mutex_lock(&lock);
  Entry* oldest = NULL;
  for (int attempt = 0; plan && attempt < PROBES; attempt++) {
    Entry* entry = probe(handle, attempt);
    if (!entry->handle && (!oldest || entry->id < oldest->id)) oldest = entry;
  }
  if (oldest) {
    free(oldest->plan);
    plans_made = plans_made % (UINT32_MAX / SLOTS) + 1;
    *oldest = (Entry){handle, plans_made * SLOTS + (uint32_t)(oldest - entries), graph, plan};
  } else {
    free(plan);
    free(graph.nodes);
  }
  pthread_mutex_unlock(&lock);
}

/* For nodes that may have been given the work of another graph's. */
static void set_unknown(GraphNodes* graph, bool children_only) {
  for (GraphNode* node = graph->nodes; node < graph->nodes + graph->count; node++) {
    if (children_only && !node->is_in_child) continue;
    graph_node_set_unknown(graph, node);
    node->capture = (CapturePath){0};
  }
}

/* The application goes on naming the nodes by their first handles. */
static bool update(GraphNodes* graph, uint64_t source) {
  GraphNodes fresh;
  if (!graph_nodes_read(source, &fresh)) return false;
  for (size_t i = 0; i < fresh.count && i < graph->count; i++) {
    fresh.nodes[i].handle = graph->nodes[i].handle;
    fresh.nodes[i].is_disabled = graph->nodes[i].is_disabled;
  }
  free(graph->nodes);
  *graph = fresh;
  return true;
}

/* Returns false if the graph's ops can no longer be counted. */
static bool apply(GraphNodes* graph, GraphChange change, const Arguments* given) {
  if (change == GRAPH_UPDATED) return update(graph, given->graph);
  /* A node that holds a graph is not among the nodes. */
  GraphNode* node = graph_nodes_find(graph, given->node);
  if (!node) {
    set_unknown(graph, true);
    return change != GRAPH_NODE_SWITCHED;
  }
  if (change == GRAPH_NODE_SWITCHED) node->is_disabled = !given->is_enabled;
  if (change == GRAPH_KERNEL_SET) graph_node_set_kernel(node, graph_kernel_name(given->kernel->function));
  if (change == GRAPH_COPY_SET) graph_node_set_copy(node, given->copy.to, given->copy.from, given->copy.bytes);
  if (change == GRAPH_FILL_SET) graph_node_set_fill(graph, node, given->fill, 1);
  if (change == GRAPH_NODE_SET) graph_node_set_unknown(graph, node);
  return true;
}

void hip_graph_destroying(const void* arguments) {
  GraphNodes graph;
  take(((const Arguments*)arguments)->handle, &graph);
  if (graph.has_branches && hip->release.drops_branch_ops) hip_flush_graphs();
  free(graph.nodes);
}

/* Some applications set every kernel's arguments before each launch, which must not cost a new plan each time. */
static bool keeps_its_kernel(const Arguments* given) {
  const uint32_t name = graph_name_hash(graph_kernel_name(given->kernel->function));
  pthread_mutex_lock(&lock);
  Entry* entry = find(given->handle);
  const GraphNode* node = entry ? graph_nodes_find(&entry->graph, given->node) : NULL;
  const bool is_kept = !entry || (node && node->name == name);
  pthread_mutex_unlock(&lock);
  return is_kept;
}

void hip_graph_changed(GraphChange change, const void* arguments, bool succeeded) {
  const Arguments* given = arguments;
  /* An update that fails may have changed some nodes, and HIP stores no result when it has set a child graph. */
  if (!succeeded && change != GRAPH_UPDATED && change != GRAPH_CHILD_SET) return;
  if (change == GRAPH_KERNEL_SET && keeps_its_kernel(given)) return;
  const HipOwnCall own = hip_own_call_begin();
  GraphNodes graph;
  if (change == GRAPH_CREATED) {
    forget(*given->create.created);
    if (graph_nodes_read(given->create.graph, &graph)) put(*given->create.created, graph);
  } else if (take(given->handle, &graph)) {
    if (!succeeded) set_unknown(&graph, change == GRAPH_CHILD_SET);
    if (!succeeded || apply(&graph, change, given)) {
      put(given->handle, graph);
    } else {
      free(graph.nodes);
    }
  }
  hip_own_call_end(own);
}

void hip_graph_launching(Call* call, const void* arguments) {
  pthread_mutex_lock(&lock);
  const Entry* entry = find(((const Arguments*)arguments)->handle);
  const Note note = {.id = entry ? entry->id : 0};
  pthread_mutex_unlock(&lock);
  launch_open(call, call->fields[FIELD_CORRELATION_ID], false);
  launch_set_note(call->launch_key, note.word);
}

static void launched_without_plan(Call* call, uint32_t commands) {
  call->further_ops = commands ? commands - 1 : 0;
  hip_flush_whole_device((int)call->fields[FIELD_DEVICE] - 1);
  if (atomic_exchange(&ops_are_uncounted, true)) return;
  notice(
      "a graph was launched whose nodes are not known, as when it is made before HIP is hooked; its copies may lack "
      "sizes, and any of its ops that HIP does not report are not counted as lost");
}

static void explain_wrong_names(void) {
  static atomic_bool is_said;
  if (atomic_exchange(&is_said, true)) return;
  notice(
      "this HIP mixes up the ops of a graph that has a pageable copy, a host function or the like between its "
      "kernels, so some lack names and some are lost; to get them all, set DEBUG_HIP_GRAPH_SEGMENT_SCHEDULING=0 on "
      "7.2 or DEBUG_HIP_GRAPH_CLASSIC_PATH=1 on 7.15");
}

void hip_graph_launched(Call* call, const void* arguments) {
  const uint32_t commands = call->further_ops;
  /* It has failed, or has been captured. */
  if (!call->expects_op) return;
  pthread_mutex_lock(&lock);
  const Entry* entry = find(((const Arguments*)arguments)->handle);
  const uint32_t ops = !entry ? 0 : commands == entry->plan->commands ? entry->plan->ops : entry->plan->least_ops;
  const bool has_wrong_names = entry && entry->plan->has_wrong_names;
  pthread_mutex_unlock(&lock);
  if (has_wrong_names) explain_wrong_names();
  if (entry) {
    call->expects_op = ops > 0;
    call->further_ops = ops ? ops - 1 : 0;
  } else {
    launched_without_plan(call, commands);
  }
}

bool hip_graph_ops_are_uncounted(void) { return ops_are_uncounted; }

uint32_t hip_graph_shifted_packets(uint64_t note) {
  const Note launch = {.word = note};
  pthread_mutex_lock(&lock);
  const Entry* entry = &entries[launch.id % SLOTS];
  const uint32_t count =
      launch.id && entry->id == launch.id ? graph_plan_shifted_packets(entry->plan, launch.progress) : 0;
  pthread_mutex_unlock(&lock);
  return count;
}

bool hip_graph_describe(uint64_t* note, ReportedOp* op) {
  Note launch = {.word = *note};
  pthread_mutex_lock(&lock);
  const Entry* entry = &entries[launch.id % SLOTS];
  const bool is_known = entry->id != launch.id || graph_plan_describe(entry->plan, &launch.progress, op);
  pthread_mutex_unlock(&lock);
  *note = launch.word;
  return is_known;
}

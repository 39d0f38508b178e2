#include "cuda/graph_paths.h"

#include "cuda/cupti_library.h"
#include "record/calls.h"
#include "record/threads.h"
#include "store/format.h"
#include "store/notices.h"

/* Ops can come long after their graph is destroyed, so no node is removed. A new one takes the place of the one in its
 * set that has been unused the longest. */
enum { SETS = 1 << 16, WAYS = 4 };

typedef struct {
  uint64_t id;
  uint32_t path;
  uint32_t used_at : 31;
  bool is_exact : 1;
} Node;

static SpinLock lock;
static Node nodes[SETS][WAYS];
static uint32_t added_count;
static atomic_bool has_evicted, was_updated;
static __thread bool is_copying __attribute__((tls_model("initial-exec")));

/* An id is the graph's number and then the node's. A graph's nodes get neighbouring sets, so they touch few pages. */
static Node* set_of(uint64_t id) { return nodes[(hash_mix(0, id >> 32) + (uint32_t)id) % SETS]; }

static uint32_t age_of(const Node* node) { return node->id ? (added_count - node->used_at) & INT32_MAX : UINT32_MAX; }

void graph_paths_add(uint64_t id, Attribution site) {
  spin_lock(&lock);
  Node *set = set_of(id), *chosen = set;
  for (Node* node = set; node < set + WAYS && chosen->id != id; node++) {
    if (node->id == id || age_of(node) > age_of(chosen)) chosen = node;
  }
  if (chosen->id && chosen->id != id) has_evicted = true;
  *chosen = (Node){id, site.path, ++added_count & INT32_MAX, site.flags & FLAG_PATH_EXACT};
  spin_unlock(&lock);
}

static Node find(uint64_t id) {
  Node found = {0};
  spin_lock(&lock);
  for (Node *set = set_of(id), *node = set; node < set + WAYS; node++) {
    if (node->id != id) continue;
    node->used_at = added_count & INT32_MAX;
    found = *node;
  }
  spin_unlock(&lock);
  return found;
}

void graph_paths_on_change(GraphChange change, bool is_entering) {
  is_copying = is_entering;
  /* An update gives nodes new work under their old ids. */
  if (change == GRAPH_UPDATED) was_updated = true;
}

void graph_paths_on_node(uint32_t event, const CuptiGraph* graph) {
  uint64_t id, original_id;
  Caller caller;
  if (!graph || cupti.node_id(graph->node, &id) || !id) return;
  if (event == RESOURCE_NODE_CLONED) {
    const Node original = cupti.node_id(graph->original_node, &original_id) ? (Node){0} : find(original_id);
    graph_paths_add(id, (Attribution){original.path, original.is_exact ? FLAG_PATH_EXACT : 0});
  } else if (!is_copying && caller_find(&caller)) {
    graph_paths_add(id, call_site(&caller));
  }
}

void graph_paths_describe(uint64_t id, uint64_t* fields) {
  static atomic_bool is_said;
  const Node node = find(id);
  fields[FIELD_OP_CAPTURE_PATH] = node.path;
  if (node.path && node.is_exact && !was_updated) fields[FIELD_FLAGS] |= FLAG_CAPTURE_PATH_EXACT;
  if (!node.id && has_evicted && !atomic_exchange(&is_said, true)) {
    notice("the table of %d graph nodes is full, so some of a graph's ops have no capture path", SETS * WAYS);
  }
}

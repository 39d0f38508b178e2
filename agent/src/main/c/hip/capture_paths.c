#include "hip/capture_paths.h"

#include "store/notices.h"

enum { BUCKETS = 1 << 10, FIRST_CAPACITY = 8, MAX_NODES = 1 << 20 };

typedef struct {
  uint64_t handle, child;
  CapturePath path;
} Node;

/* Nodes come one by one and are looked up all at once, so they are sorted only then. */
typedef struct Graph {
  uint64_t handle;
  Node* nodes;
  size_t count, capacity;
  bool is_sorted;
  struct Graph* next;
} Graph;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Graph* buckets[BUCKETS];
static size_t node_count;

/* Returns the link to the graph, or the null one where it belongs. */
static Graph** link_to(uint64_t handle) {
  Graph** link = &buckets[hash_mix(0, handle) % BUCKETS];
  while (*link && (*link)->handle != handle) link = &(*link)->next;
  return link;
}

static bool make_room(Graph* graph) {
  if (graph->count < graph->capacity) return true;
  const size_t capacity = graph->capacity ? 2 * graph->capacity : FIRST_CAPACITY;
  Node* grown = realloc(graph->nodes, capacity * sizeof *grown);
  if (!grown) return false;
  graph->nodes = grown;
  graph->capacity = capacity;
  return true;
}

static void add(uint64_t handle, Node node) {
  static atomic_bool is_said;
  pthread_mutex_lock(&lock);
  Graph** link = link_to(handle);
  const bool is_full = node_count == MAX_NODES;
  if (!*link && !is_full && (*link = calloc(1, sizeof **link))) (*link)->handle = handle;
  Graph* graph = *link;
  if (graph && !is_full && make_room(graph)) {
    graph->nodes[graph->count++] = node;
    graph->is_sorted = false;
    node_count++;
  }
  pthread_mutex_unlock(&lock);
  if (is_full && !atomic_exchange(&is_said, true)) {
    notice("graphs that have not been destroyed hold %d nodes; further ones have no capture path", MAX_NODES);
  }
}

void capture_paths_add(uint64_t graph, uint64_t node, CapturePath path) {
  if (path.id) add(graph, (Node){.handle = node, .path = path});
}

void capture_paths_add_child(uint64_t graph, uint64_t node, uint64_t child) {
  add(graph, (Node){.handle = node, .child = child});
}

static int by_handle(const void* a, const void* b) {
  const uint64_t left = ((const Node*)a)->handle, right = ((const Node*)b)->handle;
  return (left > right) - (left < right);
}

static Node* find(Graph* graph, uint64_t handle) {
  if (!graph || !graph->count) return NULL;
  if (!graph->is_sorted) qsort(graph->nodes, graph->count, sizeof(Node), by_handle);
  graph->is_sorted = true;
  return bsearch(&(Node){.handle = handle}, graph->nodes, graph->count, sizeof(Node), by_handle);
}

CapturePath capture_paths_find(uint64_t graph, uint64_t node) {
  pthread_mutex_lock(&lock);
  const Node* found = find(*link_to(graph), node);
  const CapturePath path = found ? found->path : (CapturePath){0};
  pthread_mutex_unlock(&lock);
  return path;
}

static void forget(uint64_t handle) {
  Graph** link = link_to(handle);
  Graph* graph = *link;
  if (!graph) return;
  *link = graph->next;
  node_count -= graph->count;
  for (size_t i = 0; i < graph->count; i++) {
    if (graph->nodes[i].child) forget(graph->nodes[i].child);
  }
  free(graph->nodes);
  free(graph);
}

void capture_paths_forget_graph(uint64_t graph) {
  pthread_mutex_lock(&lock);
  forget(graph);
  pthread_mutex_unlock(&lock);
}

/* Returns false if the graph has no such node. */
static bool remove_from(Graph* graph, uint64_t handle) {
  Node* node = find(graph, handle);
  if (!node) return false;
  const uint64_t child = node->child;
  memmove(node, node + 1, (size_t)(graph->nodes + --graph->count - node) * sizeof *node);
  node_count--;
  if (child) forget(child);
  return true;
}

/* HIP cannot be asked for a node's graph. */
void capture_paths_forget_node(uint64_t node) {
  pthread_mutex_lock(&lock);
  bool is_found = false;
  for (size_t i = 0; i < BUCKETS && !is_found; i++) {
    for (Graph* graph = buckets[i]; graph && !(is_found = remove_from(graph, node));) graph = graph->next;
  }
  pthread_mutex_unlock(&lock);
}

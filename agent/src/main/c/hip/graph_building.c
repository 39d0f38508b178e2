#include "hip/graph_building.h"

#include "base/settings.h"
#include "hip/api.h"
#include "hip/capture_paths.h"
#include "hip/errors.h"
#include "hip/graph_nodes.h"
#include "hip/library.h"
#include "hip/turns.h"
#include "jvm/stacks.h"
#include "record/call.h"
#include "record/streams.h"
#include "record/threads.h"
#include "store/format.h"

/* How the arguments of the functions begin, in hip_api_data_t. */
typedef union {
  uint64_t handle;
  struct {
    const uint64_t* created;
    uint64_t room_for_created, graph, dependencies[3];
    union {
      uint64_t child;
      const HipNodeParameters* parameters;
    };
  };
} Arguments;

/* Listed under the stream that began it. Others may join it. */
typedef struct Capture {
  uint64_t stream, graph;
  struct Capture* next;
} Capture;

/* Where a stream's capture stands. All is zero if it has none, and the node if its next one would follow several. */
typedef struct {
  uint64_t graph, last_node;
} CaptureState;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Capture* captures;
atomic_uint hip_open_captures;

static __thread uint64_t node_before_call __attribute__((tls_model("initial-exec")));

static CaptureState capture_state(const Call* call) {
  if (call->stream == STREAM_NULL || !hip->capture_info) return (CaptureState){0};
  int status = 0;
  uint64_t graph = 0;
  const uint64_t* nodes = NULL;
  size_t count = 0;
  const HipOwnCall own = hip_own_call_begin();
  const int error = hip->capture_info(stream_handle(call->stream), &status, &(uint64_t){0}, &graph, &nodes, &count);
  hip_own_call_end(own);
  return error || status != HIP_CAPTURE_ACTIVE ? (CaptureState){0} : (CaptureState){graph, count == 1 ? *nodes : 0};
}

static void open_capture(uint64_t stream, uint64_t graph) {
  Capture* capture = graph ? malloc(sizeof *capture) : NULL;
  if (!capture) return;
  pthread_mutex_lock(&lock);
  *capture = (Capture){stream, graph, captures};
  captures = capture;
  hip_open_captures++;
  pthread_mutex_unlock(&lock);
}

static void close_capture(uint64_t stream, bool keeps_graph) {
  pthread_mutex_lock(&lock);
  for (Capture **link = &captures, *capture; (capture = *link);) {
    if (stream != HIP_EVERY_STREAM && capture->stream != stream) {
      link = &capture->next;
      continue;
    }
    if (!keeps_graph) capture_paths_forget_graph(capture->graph);
    *link = capture->next;
    hip_open_captures--;
    free(capture);
  }
  pthread_mutex_unlock(&lock);
}

void hip_build_abandon(uint64_t stream) { close_capture(stream, false); }

/* A node is made once and run many times, so its path is worth a walk beyond the budget. */
static CapturePath path_of(const Call* call) {
  const CapturePath recorded = {call->traced ? (uint32_t)call->fields[FIELD_PATH] : 0,
                                call->fields[FIELD_FLAGS] & FLAG_PATH_EXACT};
  Caller caller;
  if (recorded.is_exact || settings.stacks == STACKS_OFF || !caller_find(&caller) || !caller.jni) return recorded;
  const Path walked = stacks_walk_own(caller.jni, &caller.carrier->walks, 0);
  return (CapturePath){walked.id, !walked.truncated};
}

/* HIP copies a graph node by node, so it lists both in the same order. */
static void copy_paths(uint64_t original, uint64_t copy, int depth) {
  size_t count, copy_count;
  uint64_t *nodes = graph_node_handles(original, &count), *copies = graph_node_handles(copy, &copy_count);
  for (size_t i = 0; nodes && copies && count == copy_count && i < count; i++) {
    int type;
    uint64_t child, child_copy;
    if (hip->node_type(nodes[i], &type) != 0 || type != HIP_NODE_GRAPH) {
      capture_paths_add(copy, copies[i], capture_paths_find(original, nodes[i]));
    } else if (depth < GRAPH_MAX_DEPTH && hip->child_graph(nodes[i], &child) == 0 &&
               hip->child_graph(copies[i], &child_copy) == 0) {
      capture_paths_add_child(copy, copies[i], child_copy);
      copy_paths(child, child_copy, depth + 1);
    }
  }
  free(nodes);
  free(copies);
}

static void note_clone(const Arguments* given) {
  const HipOwnCall own = hip_own_call_begin();
  copy_paths(given->graph, *given->created, 0);
  hip_own_call_end(own);
}

/* The node holds a copy of the graph that was given. */
static void note_child(const Arguments* given, uint64_t original) {
  const HipOwnCall own = hip_own_call_begin();
  uint64_t copy;
  if (hip->child_graph(*given->created, &copy) == 0) {
    capture_paths_add_child(given->graph, *given->created, copy);
    copy_paths(original, copy, 1);
  }
  hip_own_call_end(own);
}

/* A captured call stores no result, so only a new last node shows that it has succeeded. */
static void note_work(const Call* call) {
  const CaptureState after = capture_state(call);
  if (after.last_node && after.last_node != node_before_call) {
    capture_paths_add(after.graph, after.last_node, path_of(call));
  }
}

void hip_build_begin(BuildStep step, const Call* call, const void* arguments) {
  const Arguments* given = arguments;
  if (step == BUILD_WORK) node_before_call = capture_state(call).last_node;
  if (step == BUILD_GRAPH_DESTROY) capture_paths_forget_graph(given->handle);
  if (step == BUILD_NODE_DESTROY) capture_paths_forget_node(given->handle);
}

void hip_build_end(BuildStep step, const Call* call, const void* arguments, bool succeeded) {
  const Arguments* given = arguments;
  if (step == BUILD_WORK) note_work(call);
  /* A call that fails may leave the capture open, or else HIP has thrown the graph away. */
  if (step == BUILD_CAPTURE_END && (succeeded || !capture_state(call).graph)) close_capture(call->stream, succeeded);
  if (!succeeded) return;
  if (step == BUILD_CAPTURE_BEGIN) {
    open_capture(call->stream, capture_state(call).graph);
  } else if (step == BUILD_CLONE) {
    note_clone(given);
  } else if (step == BUILD_CHILD_ADD) {
    note_child(given, given->child);
  } else if (step == BUILD_ANY_ADD && given->parameters->type == HIP_NODE_GRAPH) {
    note_child(given, given->parameters->child);
  } else if (step == BUILD_ANY_ADD || step == BUILD_NODE_ADD) {
    capture_paths_add(given->graph, *given->created, path_of(call));
  }
}

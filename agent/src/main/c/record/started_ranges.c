#include "record/started_ranges.h"

#include <search.h>

#include "record/forwarding.h"
#include "record/range_records.h"
#include "record/threads.h"
#include "store/format.h"
#include "store/status.h"

enum { MAX_STARTED = 1 << 16 };

typedef struct {
  uint64_t id;
  Range range;
} Started;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void* started;
static size_t started_count;

static int compare(const void* left, const void* right) {
  const Started *a = left, *b = right;
  return a->id != b->id ? (a->id < b->id ? -1 : 1) : (int)a->range.origin - (int)b->range.origin;
}

static void end_started(void* node) {
  Started* ended = node;
  if (ended->range.forwarding == STARTED_BY_US) forward_stop(ended->range.forwarded_id);
  range_end(&ended->range, RECORD_RANGE, NULL);
  free(ended);
}

void range_start(const Caller* caller, const RangeSource* source, uint64_t id) {
  Started* node = malloc(sizeof *node);
  if (!node) return;
  node->id = id;
  range_begin(&node->range, caller, source);
  pthread_mutex_lock(&lock);
  Started** slot = started_count < MAX_STARTED ? tsearch(node, &started, compare) : NULL;
  const bool added = slot && *slot == node;
  started_count += added;
  if (added && other_tool && source->origin == FROM_API) {
    node->range.forwarded_id = forward_start(source->name ? source->name : "");
    node->range.forwarding = STARTED_BY_US;
  }
  pthread_mutex_unlock(&lock);
  if (added) return;
  status_left_out(STATUS_LEFT_OUT_STARTED_RANGES);
  range_drop(&node->range);
  free(node);
}

void range_stop(const Caller* caller, RangeOrigin origin, uint64_t id) {
  pthread_mutex_lock(&lock);
  Started** slot = tfind(&(Started){.id = id, .range.origin = origin}, &started, compare);
  Started* node = slot ? *slot : NULL;
  if (node) {
    tdelete(node, &started, compare);
    started_count--;
  }
  pthread_mutex_unlock(&lock);
  if (!node) {
    status_add(STATUS_UNBALANCED_POPS, 1);
    return;
  }
  caller_await_room(caller);
  end_started(node);
}

void ranges_stop_all(void) {
  pthread_mutex_lock(&lock);
  void* all = started;
  started = NULL;
  started_count = 0;
  pthread_mutex_unlock(&lock);
  tdestroy(all, end_started);
}

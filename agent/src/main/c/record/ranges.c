#include "record/ranges.h"

#include "record/forwarding.h"
#include "record/range_records.h"
#include "record/threads.h"
#include "store/definitions.h"
#include "store/format.h"
#include "store/status.h"
#include "store/windows.h"

/* Recursion stops getting automatic ranges early, to leave room for the application's. */
enum { MAX_DEPTH = 256, MAX_AUTOMATIC_DEPTH = 128 };

static const uint32_t LEFT_OUT = UINT32_MAX;

static const char* name_of(const Range* range) {
  return range->method ? range->method->name : range->text ? range->text : "";
}

static bool make_room(AppThread* thread, uint32_t limit) {
  if (thread->range_count >= limit) return false;
  if (thread->range_count < thread->range_capacity) return true;
  const uint32_t capacity = thread->range_capacity ? thread->range_capacity * 2 : 4;
  Range* larger = realloc(thread->ranges, capacity * sizeof *larger);
  if (!larger) return false;
  thread->ranges = larger;
  thread->range_capacity = capacity;
  return true;
}

static uint32_t with_name(uint32_t outer_names, const Range* range) {
  if (range_is_automatic(range)) return outer_names;
  const uint32_t names = define(DEFINITION_RANGES, outer_names, (uint32_t)range->fields[FIELD_NAME], "", 0);
  return names ? names : outer_names;
}

static uint32_t with_open_names(uint32_t names, const AppThread* thread) {
  for (uint32_t i = 0; i < thread->range_count; i++) names = with_name(names, &thread->ranges[i]);
  return names;
}

uint32_t ranges_within(uint32_t outer_names, AppThread* thread) {
  if (!outer_names || !thread->range_names) return outer_names | thread->range_names;
  spin_lock(&thread->lock);
  const uint32_t names = with_open_names(outer_names, thread);
  spin_unlock(&thread->lock);
  return names;
}

static void forward(const Caller* caller, Range* range) {
  /* The other tool's stack belongs to an OS thread, which a virtual thread may leave at any time. */
  if (caller->thread->is_virtual) {
    range->forwarded_id = forward_start(name_of(range));
    range->forwarding = STARTED_BY_US;
  } else {
    forward_push(name_of(range));
    range->forwarding = PUSHED_BY_US;
  }
}

uint32_t range_push(const Caller* caller, const RangeSource* source) {
  AppThread* thread = caller->thread;
  Range range;
  range_begin(&range, caller, source);
  spin_lock(&thread->lock);
  const bool fits = make_room(thread, range_is_automatic(&range) ? MAX_AUTOMATIC_DEPTH : MAX_DEPTH);
  if (fits) {
    range.token = thread->last_token = thread->last_token % (LEFT_OUT - 1) + 1;
    if (source->known_to_tool && !thread->is_virtual) range.forwarding = PUSHED_BY_APPLICATION;
    if (other_tool && (source->origin == FROM_METHOD || source->origin == FROM_API)) forward(caller, &range);
    thread->range_names = with_name(thread->range_names, &range);
    thread->ranges[thread->range_count++] = range;
  }
  spin_unlock(&thread->lock);
  if (fits) return range.token;
  range_drop(&range);
  status_left_out(STATUS_LEFT_OUT_PUSHED_RANGES);
  if (source->origin == FROM_METHOD) return 0;
  thread->ranges_left_out++;
  return LEFT_OUT;
}

static bool is_on_tool_stack(const Range* range) {
  return range->forwarding == PUSHED_BY_US || range->forwarding == PUSHED_BY_APPLICATION;
}

/* Ranges of different origins may cross, as when one method pushes and another pops. The other tool has one stack, so
 * what lies above the range is taken off it and put back. */
static void withdraw(AppThread* thread, uint32_t index, bool by_tool) {
  Range* range = &thread->ranges[index];
  if (range->forwarding == STARTED_BY_US) forward_stop(range->forwarded_id);
  if (!is_on_tool_stack(range)) return;
  Range* end = &thread->ranges[thread->range_count];
  for (Range* above = range + 1; above < end; above++) {
    if (!is_on_tool_stack(above)) continue;
    forward_pop();
    if (by_tool) above->forwarding = NOT_FORWARDED;
  }
  if (by_tool) return;
  forward_pop();
  for (Range* above = range + 1; above < end; above++) {
    if (is_on_tool_stack(above)) forward_push(name_of(above));
  }
}

/* With the thread locked. */
static void remove_range(const Caller* caller, uint32_t index, bool by_tool) {
  AppThread* thread = caller->thread;
  withdraw(thread, index, by_tool);
  Range range = thread->ranges[index];
  memmove(&thread->ranges[index], &thread->ranges[index + 1], (--thread->range_count - index) * sizeof range);
  if (!range_is_automatic(&range)) thread->range_names = with_open_names(0, thread);
  /* A walk or a wait may last as long as a GC, too long for another thread to spin. */
  spin_unlock(&thread->lock);
  if (range_is_wanted(&range, thread)) {
    caller_await_room(caller);
    if (range_is_automatic(&range)) range_find_path(&range, caller);
  }
  range_end(&range, RECORD_RANGE, thread);
  spin_lock(&thread->lock);
}

void range_pop(const Caller* caller, RangeOrigin origin, bool by_tool) {
  AppThread* thread = caller->thread;
  if (thread->ranges_left_out) {
    thread->ranges_left_out--;
    return;
  }
  spin_lock(&thread->lock);
  uint32_t count = thread->range_count;
  while (count && thread->ranges[count - 1].origin != origin) count--;
  if (count) {
    remove_range(caller, count - 1, by_tool);
  } else {
    status_add(STATUS_UNBALANCED_POPS, 1);
    /* The application's pop must find the stack as empty as it would without us. */
    for (uint32_t i = 0; by_tool && i < thread->range_count; i++) {
      if (thread->ranges[i].forwarding != PUSHED_BY_US) continue;
      forward_pop();
      thread->ranges[i].forwarding = NOT_FORWARDED;
    }
  }
  spin_unlock(&thread->lock);
}

void range_close(const Caller* caller, uint32_t token) {
  AppThread* thread = caller->thread;
  if (token == LEFT_OUT) {
    if (thread->ranges_left_out) thread->ranges_left_out--;
    return;
  }
  spin_lock(&thread->lock);
  uint32_t count = thread->range_count;
  while (count && thread->ranges[count - 1].token != token) count--;
  if (count && thread->ranges[count - 1].origin == FROM_API) {
    thread->ranges_left_out = 0;
    for (uint32_t i = thread->range_count; i > count; i--) {
      if (i <= thread->range_count && thread->ranges[i - 1].origin == FROM_API) remove_range(caller, i - 1, false);
    }
  }
  if (count && count <= thread->range_count) remove_range(caller, count - 1, false);
  spin_unlock(&thread->lock);
}

int ranges_forwarded(const AppThread* thread) {
  int count = 0;
  for (uint32_t i = 0; i < thread->range_count; i++) count += thread->ranges[i].forwarding == PUSHED_BY_US;
  return count;
}

void range_mark(const Caller* caller, const RangeSource* source) {
  if (other_tool && source->origin == FROM_API) forward_mark(source->name ? source->name : "");
  if (!is_tracing(caller->carrier->tid)) return;
  caller_await_room(caller);
  Range mark;
  range_begin(&mark, caller, source);
  range_end(&mark, RECORD_MARK, caller->thread);
}

void ranges_close_all(AppThread* thread) {
  spin_lock(&thread->lock);
  while (thread->range_count) range_end(&thread->ranges[--thread->range_count], RECORD_RANGE, thread);
  spin_unlock(&thread->lock);
}

#include "record/range_records.h"

#include "base/quick_clock.h"
#include "base/settings.h"
#include "record/attribution.h"
#include "record/carriers.h"
#include "record/forwarding.h"
#include "record/memo.h"
#include "record/range_names.h"
#include "record/threads.h"
#include "store/definitions.h"
#include "store/format.h"
#include "store/rings.h"
#include "store/state.h"
#include "store/windows.h"

void range_begin(Range* range, const Caller* caller, const RangeSource* source) {
  *range = (Range){.origin = source->origin, .method = source->method};
  uint64_t* fields = range->fields;
  fields[FIELD_BEGIN_NS] = quick_now_ns(&caller->carrier->clock);
  thread_describe(caller, fields);
  range->context = context_retain(thread_own_context(caller->thread));
  /* Most automatic ranges hold no GPU call and are never written, so the rest waits until they end. */
  if (range_is_automatic(range)) return;

  tags_note_use(&caller->thread->tags, fields[FIELD_BEGIN_NS]);
  const Attribution attribution = attribute_range(caller, source->origin, fields[FIELD_BEGIN_NS], 0);
  fields[FIELD_PATH] = attribution.path;
  fields[FIELD_FLAGS] |= attribution.flags & FLAG_PATH_EXACT;
  const RangeName name = range_name(source->name);
  fields[FIELD_NAME] = name.id;
  range->is_name_defined = name.is_whole;
  fields[FIELD_RANGE_GROUP] = define_text(DEFINITION_LABEL, source->group);
  if (source->name && (!name.is_whole || other_tool)) range->text = strndup(source->name, LAYOUT_MAX_TEXT_BYTES);
}

static uint32_t define_method(const Method* method) {
  /* The two names lie one after the other, as a frame's text has them. */
  const size_t length = strlen(method->class_name) + 1 + strlen(method->method_name);
  return define(DEFINITION_FRAME, 0, 0, method->class_name, length);
}

void range_find_path(Range* range, const Caller* caller) {
  Method* method = range->method;
  uint64_t* fields = range->fields;
  if (!fields[FIELD_THREAD_ID]) thread_describe(caller, fields);
  if (!method->frame_id) method->frame_id = define_method(method);
  const Attribution outer = attribute_range(caller, (uint64_t)method, quick_now_ns(&caller->carrier->clock), 1);
  if (!outer.path && !(outer.flags & FLAG_PATH_EXACT)) return;
  fields[FIELD_PATH] = method->frame_id ? define(DEFINITION_PATH, outer.path, method->frame_id, "", 0) : 0;
  fields[FIELD_FLAGS] |= outer.flags & FLAG_PATH_EXACT;
}

bool range_is_wanted(const Range* range, const AppThread* thread) {
  const uint64_t begin_ns = range->fields[FIELD_BEGIN_NS];
  if (!trace_is_open() || !settings.record_ranges) return false;
  return range_is_automatic(range) ? thread->last_call_ns >= begin_ns : windows_overlap(begin_ns);
}

void range_end(Range* range, RecordKind kind, const AppThread* thread) {
  Carrier* writer = range_is_wanted(range, thread) ? carrier() : NULL;
  if (writer) {
    uint64_t* fields = range->fields;
    /* It may have begun by another thread's clock. */
    const uint64_t end_ns = kind == RECORD_RANGE ? quick_now_ns(&writer->clock) : 0;
    if (end_ns > fields[FIELD_BEGIN_NS]) fields[FIELD_DURATION_NS] = end_ns - fields[FIELD_BEGIN_NS];
    if (range_is_automatic(range)) {
      Method* method = range->method;
      if (!method->name_id) method->name_id = define_text(DEFINITION_NAME, method->name);
      fields[FIELD_NAME] = method->name_id;
      fields[FIELD_FLAGS] |= FLAG_AUTOMATIC;
    }
    if (!fields[FIELD_THREAD_ID] && thread) {
      fields[FIELD_THREAD_ID] = thread->id;
      fields[FIELD_THREAD_NAME] = thread->name;
    }
    ring_write_in(&writer->ring, range->context, kind, fields, RANGE_FIELD_COUNT,
                  range->is_name_defined ? NULL : range->text);
  }
  range_drop(range);
}

void range_drop(Range* range) {
  free(range->text);
  context_release(range->context);
}

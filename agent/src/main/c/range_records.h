/* One open range, and how it becomes a record. */
#pragma once

#include "ranges.h"

typedef enum { NOT_FORWARDED, PUSHED_BY_US, PUSHED_BY_APPLICATION, STARTED_BY_US } Forwarding;

enum { RANGE_FIELD_COUNT = FIELD_RANGE_GROUP + 1 };

struct Range {
  uint32_t token;
  RangeOrigin origin;
  Forwarding forwarding;
  uint64_t forwarded_id;
  Method* method;
  /* A copy of the name, if it has no definition or may be forwarded again. */
  char* text;
  uint64_t fields[RANGE_FIELD_COUNT];
};

static inline bool range_is_automatic(const Range* range) { return range->method && !range->method->requested; }

void range_begin(Range* range, const Caller* caller, const RangeSource* source);

/* Gives an automatic range its path, on its own thread, as its method returns. */
void range_find_path(Range* range, const Caller* caller);

/* Whether the range is to be written if it ends now. `thread` is its owner, and may be null unless it is automatic. */
bool range_is_wanted(const Range* range, const AppThread* thread);

/* Writes it if it is wanted, and frees what it holds. */
void range_end(Range* range, RecordKind kind, const AppThread* thread);

/* One open range, and how it becomes a record. */
#pragma once

#include "record/threads.h"
#include "store/format.h"

/* Each origin has its own stack to push and pop, and all share one order of opening. */
typedef enum { FROM_METHOD, FROM_API, FROM_ROCTX, FROM_NVTX } RangeOrigin;

/* A Java method that has a scope. */
typedef struct {
  char *class_name, *method_name;
  /* The range's name and group. */
  char *name, *group;
  /* The application asked for this range, so it is written whether or not it holds a GPU call. */
  bool requested;
  _Atomic uint32_t name_id, frame_id;
} Method;

typedef struct {
  RangeOrigin origin;
  const char* name;
  const char* group;
  Method* method;
  /* The application itself has put it on the stack of the tool that we forward to. */
  bool known_to_tool;
} RangeSource;

typedef enum { NOT_FORWARDED, PUSHED_BY_US, PUSHED_BY_APPLICATION, STARTED_BY_US } Forwarding;

enum { RANGE_FIELD_COUNT = FIELD_RANGE_GROUP + 1 };

typedef struct Range {
  uint32_t token;
  RangeOrigin origin;
  Forwarding forwarding;
  /* Whether FIELD_NAME stands for the whole name, and not only for its stem. */
  bool is_name_defined;
  uint64_t forwarded_id;
  Method* method;
  /* A copy of the name, if no definition holds it or it may be forwarded again. */
  char* text;
  Context* context;
  uint64_t fields[RANGE_FIELD_COUNT];
} Range;

static inline bool range_is_automatic(const Range* range) { return range->method && !range->method->requested; }

void range_begin(Range* range, const Caller* caller, const RangeSource* source);

/* Gives an automatic range its path, on its own thread, as its method returns. */
void range_find_path(Range* range, const Caller* caller);

/* Whether the range is to be written if it ends now. `thread` is its owner, and may be null unless it is automatic. */
bool range_is_wanted(const Range* range, const AppThread* thread);

/* Writes it if it is wanted, and frees what it holds. */
void range_end(Range* range, RecordKind kind, const AppThread* thread);

/* Frees what it holds. */
void range_drop(Range* range);

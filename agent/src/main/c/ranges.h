/* Ranges and marks. Each function is called on the thread that it names, unless it says otherwise. */
#pragma once

#include "threads.h"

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

/* Returns a token for range_close, which is not zero. */
uint32_t range_push(const Caller* caller, const RangeSource* source);

/* `by_tool` says that the application's own pop of the other tool's stack follows at once. */
void range_pop(const Caller* caller, RangeOrigin origin, bool by_tool);

void range_close(const Caller* caller, uint32_t token);

/* How many ranges the probe has pushed on the other tool's stack. */
int ranges_forwarded(const AppThread* thread);

/* Any thread may stop what one has started. Ids are the origin's own. */
void range_start(const Caller* caller, const RangeSource* source, uint64_t id);
void range_stop(const Caller* caller, RangeOrigin origin, uint64_t id);

void range_mark(const Caller* caller, const RangeSource* source);

/* Writes the ranges still open as ending now. Any thread may call these. */
void ranges_close_all(AppThread* thread);
void ranges_stop_all(void);

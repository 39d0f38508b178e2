/* Ranges and marks. Each function is called on the thread that it names, unless it says otherwise. */
#pragma once

#include "record/range_records.h"
#include "record/threads.h"

/* Returns a token for range_close, which is not zero. */
uint32_t range_push(const Caller* caller, const RangeSource* source);

/* `by_tool` says that the application's own pop of the other tool's stack follows at once. */
void range_pop(const Caller* caller, RangeOrigin origin, bool by_tool);

void range_close(const Caller* caller, uint32_t token);

/* The definition of the thread's open ranges as if they lay inside those of another. */
uint32_t ranges_within(uint32_t outer_names, AppThread* thread);

/* How many ranges the probe has pushed on the other tool's stack. */
int ranges_forwarded(const AppThread* thread);

void range_mark(const Caller* caller, const RangeSource* source);

/* Writes the ranges still open as ending now. Any thread may call. */
void ranges_close_all(AppThread* thread);

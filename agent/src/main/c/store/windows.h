/* When tracing is on: for the process, or for single threads that roctx names. */
#pragma once

#include "store/state.h"

bool windows_include_thread(int tid);

static inline bool is_tracing(int tid) {
  const Tracing now = atomic_load_explicit(&tracing, memory_order_relaxed);
  return now == TRACING_ON || (now == TRACING_BY_THREAD && windows_include_thread(tid));
}

/* Whether tracing has been on at any time from `begin_ns` until now. */
bool windows_overlap(uint64_t begin_ns);

/* Turns tracing on or off for one OS thread, or, with zero, for all. */
void windows_set(int tid, bool on);

/* While held, tracing is off whatever the triggers say. */
void windows_hold(bool held);
bool windows_are_held(void);

/* Called, outside any lock, after tracing has gone on or off. */
extern void (*_Atomic windows_listener)(void);

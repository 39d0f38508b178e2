/* Whether the trace can be written, and whether tracing is on. It takes no lock, so a failing write can call it. */
#pragma once

typedef enum { TRACING_OFF, TRACING_ON, TRACING_BY_THREAD } Tracing;

extern _Atomic Tracing tracing;

enum { MAX_REASON_BYTES = 1024 };

void trace_mark_open(const char* folder);

/* From trace_mark_open until trace_abandon or trace_cut_short. */
bool trace_is_open(void);

/* Ends tracing for good, and writes nothing. Returns whether the trace was open. */
bool trace_abandon(void);

/* The same, but marks the trace and says why on stderr. */
bool trace_cut_short(const char* reason);

/* Words an errno from one of the trace's files as a reason. */
const char* trace_write_failure(int error, char reason[MAX_REASON_BYTES]);

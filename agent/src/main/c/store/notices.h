/* What the probe has to say. Any thread may call. */
#pragma once

/* Puts a sentence in the trace. */
__attribute__((format(printf, 1, 2))) void notice(const char* format, ...);

/* Puts a sentence in the trace and on stderr. */
__attribute__((format(printf, 1, 2))) void warn(const char* format, ...);

/* Ends tracing for good, and says why, once, in both places. */
void fail(const char* reason);

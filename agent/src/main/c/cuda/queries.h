/* Stops following a query once it has been called often. Nine of a framework's calls in ten are queries, and CUPTI's
 * callback costs more than the query does. */
#pragma once

#include "cuda/callbacks.h"
#include "cuda/threads.h"

enum { MAX_QUERY_CALLS = 10000 };

/* For both ends of each call of a function that may be dropped, the agent's own too. */
void query_guard(CudaThread* current, Callback* query, const CuptiCall* data);

/* For each such call of the application's, nested or not, and inside a window or not. */
void query_count(Callback* query);

/* For the end of each outermost call. While queries are being dropped, it keeps the thread from entering another. */
void queries_await_drop(void);

/* Drops those that have been called too often, and says so in the trace. One thread at a time. */
void queries_drop_frequent(void);

/* Keeps a flush and the application from acting on one stream at once. HIP does not: a stream could be destroyed under
 * the flush, a capture could begin and be spoilt, and a query could see the flush's work. */
#pragma once

/* Stands for every stream. For the application, so do the default streams' handles. */
#define HIP_EVERY_STREAM UINT64_MAX

/* The application's side, around a call. It waits for the flush's claim to end: for a short time at most, unless the
 * call destroys the stream. */
void hip_turn_begin(uint64_t stream, bool destroys);
void hip_turn_end(uint64_t stream);

/* The flush's side, for one thread at a time. Returns false if a call of the application's goes on past the deadline.
 */
bool hip_claim(uint64_t stream, uint64_t deadline_ns);
void hip_claim_end(void);

/* Whether a handle may have been destroyed since then, and so may now be another stream's. */
bool hip_stream_may_be_gone(uint64_t stream, uint64_t since_ns);

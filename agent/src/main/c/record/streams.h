/* Streams' ids. An ordinary stream's is its handle. HIP and CUDA have the same three handles that stand for a default
 * stream instead, of which the last means another stream on each OS thread. */
#pragma once

enum { STREAM_NULL, STREAM_LEGACY, STREAM_PER_THREAD };

/* Real handles are aligned, so none looks like the id of a thread's own stream. The Java class GpuOp takes it apart. */
enum { STREAM_IDS_PER_THREAD = 256 };

static inline uint64_t stream_id(uint64_t handle, int tid) {
  if (handle > STREAM_PER_THREAD) return handle;
  return handle == STREAM_PER_THREAD ? (uint64_t)tid * STREAM_IDS_PER_THREAD + STREAM_PER_THREAD : STREAM_NULL;
}

/* What the thread that made the call would pass to the runtime. */
static inline uint64_t stream_handle(uint64_t id) {
  return id % STREAM_IDS_PER_THREAD == STREAM_PER_THREAD ? STREAM_PER_THREAD : id;
}

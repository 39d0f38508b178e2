/* Synchronises a device, for the work on streams that a flush cannot name or may not touch. */
#pragma once

/* Starts that on a thread of its own, since it may take for ever. The caller has claimed every stream. */
void hip_sync_start(int device);

bool hip_sync_is_running(int device);

/* The last one did nothing, since a stream was waiting for the application. */
bool hip_sync_was_put_off(int device);

/* Waits on the calling thread, unseen by the application, unless the stream is capturing. Returns HIP's result. */
int hip_sync_stream(uint64_t stream);

/* A running sync holds on to the device's streams. These keep the two calls from overtaking work because of that. */
void hip_sync_before_destroy(uint64_t stream);
void hip_sync_before_reset(void);

/* Streams that may be waiting for the application, as for a value in memory or a host function. A sync can hold a
 * stream's lock while it waits, so one of the probe's must not meet such a stream: the application might need the
 * lock to get on. */
#pragma once

void hip_host_wait_add(uint64_t stream);

/* Called before a stream is destroyed. */
void hip_host_wait_remove(uint64_t stream);

/* Whether one of them is still busy. Called on a thread of the probe's, with the device set and every stream claimed.
 */
bool hip_host_waits_remain(int device);

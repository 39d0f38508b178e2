/* Asks HIP for the ops that it holds back. */
#pragma once

void hip_flush(void);

/* Work on a stream cannot be flushed while the stream is capturing, so that is done just before. */
void hip_capture_begins(uint64_t stream);
void hip_capture_ended(void);

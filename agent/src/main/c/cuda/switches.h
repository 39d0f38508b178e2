/* Turns on what only a window needs, or as much of it off as is safe just now. Any thread may call. */
#pragma once

void cuda_start_recording(void);
void cuda_stop_recording(void);

/* From the first managed allocation on, so that other applications do not pay for it. */
void cuda_record_migrations(void);

/* Turns on what only a window needs, or as much of it off as is safe just now. Any thread may call. */
#pragma once

void cuda_start_recording(void);
void cuda_stop_recording(void);

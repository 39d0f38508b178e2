/* CUPTI runs one kernel at a time and samples it, so each sample belongs to one launch, and so to one Java path. */
#pragma once

/* The others do nothing unless this has succeeded. */
bool pc_sampling_open(void* library);

void pc_sampling_before_launch(void* context);
void pc_sampling_after_launch(void* context, uint32_t correlation_id);

/* Writes the last samples of a context, or with null of all, and stops sampling there until the next traced launch. */
void pc_sampling_stop(void* context);

/* CUPTI fills buffers of ours with records of finished work, and gives them back on a thread of its own. */
#pragma once

#include "record/launches.h"

static inline uint64_t cuda_launch_key(uint32_t correlation_id) { return LAUNCH_KEY_OF_OTHER_RUNTIME + correlation_id; }

/* Returns CUPTI's result. */
int cupti_activity_open(void);

/* Returns whether ops will be reported from now on. They may be turned off only behind a closed gate. */
bool cupti_activity_switch(bool on);

/* Reports managed memory's migrations too, whenever it reports ops. Once, and not beside a switch. */
void cupti_activity_add_migrations(void);

/* Writes the op or migration that one of CUPTI's records describes, if any. The offset brings its times to the trace's
 * clock, on which it had ended by `latest_ns`. */
void cupti_activity_write(const void* record, int64_t offset_ns, uint64_t latest_ns);

void cupti_activity_flush(uint32_t how);

/* Ranges that belong to the process: one thread starts them, and any may stop them. */
#pragma once

#include "record/range_records.h"
#include "record/threads.h"

/* Ids are the origin's own. */
void range_start(const Caller* caller, const RangeSource* source, uint64_t id);
void range_stop(const Caller* caller, RangeOrigin origin, uint64_t id);

/* Writes those still open as ending now. */
void ranges_stop_all(void);

/* counters=on: samples each device that the application gives work, inside windows, on a thread of the probe's. */
#pragma once

/* The device is as in a record. Its first work waits a short time for sampling to start. */
void counters_before_work(uint64_t device);

/* Writes what has been sampled by now. */
void counters_collect(void);

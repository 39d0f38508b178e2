/* Asks HIP for the ops that it holds back. */
#pragma once

#include "record/launches.h"

void hip_flush(LaunchWait wait);

/* Synchronises the devices on which graphs lack ops. It waits only a short time, and makes no call on this thread. */
void hip_flush_graphs(void);

/* Has the next flush synchronise a device, on which there is work whose ops are not counted. */
void hip_flush_whole_device(int device);

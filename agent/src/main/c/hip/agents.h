/* HIP's devices as ROCr, the driver library below it, sees them. It calls them agents. Asking it leaves the
 * application's last error alone. Devices are returned as a record has them: the ordinal plus one, or zero. */
#pragma once

#include "record/devices.h"
#include "record/memory_map.h"

/* When HIP has started, and before the others are called. This one calls HIP. */
void hip_agents_find(void);

/* The device with the driver's number that HIP reports an op with. */
uint16_t hip_device_of_node(uint32_t node);

/* This one calls HIP too. */
DetailsQuery hip_device_details;

MemoryQuery hip_memory_at;

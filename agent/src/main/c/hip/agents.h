/* HIP's devices as ROCr, the driver library below it, sees them. It calls them agents. Asking it leaves the
 * application's last error alone. Devices are returned as a record has them: the ordinal plus one, or zero. */
#pragma once

#include "record/memory_map.h"

/* When HIP has started, and before the others are called. This one calls HIP. */
void hip_agents_find(void);

/* The device with the driver's number that HIP reports an op with. */
uint16_t hip_device_of_node(uint32_t node);

/* As in "gfx90a". Takes an ordinal, and leaves the text alone if that is not known. */
void hip_architecture(char* text, size_t size, int ordinal);

MemoryQuery hip_memory_at;

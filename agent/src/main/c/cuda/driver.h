/* What the probe asks CUDA's driver. It has no last error, so the application cannot notice. */
#pragma once

#include "record/devices.h"
#include "record/memory_map.h"

void cuda_driver_bind(void* driver);

bool cuda_is_capturing(uint64_t stream);

/* Returns whether the stream's work has ended well. */
bool cuda_await_stream(uint64_t stream);

/* Zero if it is not known. */
uint32_t cuda_device_attribute(int attribute, int ordinal);

DetailsQuery cuda_device_details;

MemoryQuery cuda_memory_at;

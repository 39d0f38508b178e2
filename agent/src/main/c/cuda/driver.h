/* What the probe asks CUDA's driver. It has no last error, so the application cannot notice. */
#pragma once

#include "record/memory_map.h"

void cuda_driver_bind(void* driver);

bool cuda_is_capturing(uint64_t stream);

/* As in "sm_90". Leaves the text alone if that is not known. */
void cuda_architecture(char* text, size_t size, int ordinal);

MemoryQuery cuda_memory_at;

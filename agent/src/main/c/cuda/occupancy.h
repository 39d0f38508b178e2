/* How many of a kernel's blocks an SM holds at once. CUPTI says what a kernel takes, and the driver what an SM has. */
#pragma once

typedef struct {
  uint32_t major, warp_size, threads, blocks, registers, shared_bytes, reserved_shared_bytes;
} SmLimits;

/* On the application's thread, since CUPTI's own should not call the driver. */
void cuda_occupancy_learn(uint32_t device);

/* Null until the device has been learned. */
const SmLimits* cuda_limits_of(uint32_t device);

/* With as much of the SM's cache made shared memory as the kernel can use. */
uint32_t cuda_blocks_per_sm(const SmLimits* sm, uint32_t threads, uint32_t registers, uint32_t shared_bytes);

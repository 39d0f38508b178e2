#include "cuda/occupancy.h"

#include <sys/param.h>

#include "cuda/cupti_api.h"
#include "cuda/driver.h"

enum { MAX_DEVICES = 256 };

/* An SM's registers are split among four partitions. Each holds whole warps, which get registers in steps. */
enum { PARTITIONS = 4, REGISTER_STEP = 256 };

static SmLimits limits[MAX_DEVICES];
static atomic_bool is_claimed[MAX_DEVICES], is_known[MAX_DEVICES];

void cuda_occupancy_learn(uint32_t device) {
  if (device >= MAX_DEVICES || atomic_exchange(&is_claimed[device], true)) return;
  const int ordinal = (int)device;
  limits[device] = (SmLimits){.major = cuda_device_attribute(DEVICE_MAJOR, ordinal),
                              .warp_size = cuda_device_attribute(DEVICE_WARP_SIZE, ordinal),
                              .threads = cuda_device_attribute(DEVICE_THREADS_PER_UNIT, ordinal),
                              .blocks = cuda_device_attribute(DEVICE_BLOCKS_PER_UNIT, ordinal),
                              .registers = cuda_device_attribute(DEVICE_REGISTERS_PER_UNIT, ordinal),
                              .shared_bytes = cuda_device_attribute(DEVICE_SHARED_BYTES_PER_UNIT, ordinal),
                              .reserved_shared_bytes = cuda_device_attribute(DEVICE_RESERVED_SHARED_BYTES, ordinal)};
  is_known[device] = limits[device].warp_size != 0;
}

const SmLimits* cuda_limits_of(uint32_t device) {
  return device < MAX_DEVICES && is_known[device] ? &limits[device] : NULL;
}

uint32_t cuda_blocks_per_sm(const SmLimits* sm, uint32_t threads, uint32_t registers, uint32_t shared_bytes) {
  const uint32_t warps = howmany(threads, sm->warp_size);
  if (!warps) return 0;
  uint32_t blocks = MIN(sm->blocks, sm->threads / sm->warp_size / warps);
  if (registers) {
    const uint32_t warps_in_partition = sm->registers / PARTITIONS / roundup(registers * sm->warp_size, REGISTER_STEP);
    blocks = MIN(blocks, warps_in_partition * PARTITIONS / warps);
  }
  const uint32_t shared_step = sm->major < 8 ? 256 : 128;
  const uint32_t taken_bytes = roundup(shared_bytes + sm->reserved_shared_bytes, shared_step);
  return taken_bytes ? MIN(blocks, sm->shared_bytes / taken_bytes) : blocks;
}

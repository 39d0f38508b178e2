/* Holds the probe's occupancy against NVIDIA's calculator, and prints each shape on which they differ.
 * CuptiDeclarationsTest runs it. */
#include <cuda_occupancy.h>
#include <stdio.h>

#include "cuda/occupancy.c"

uint32_t cuda_device_attribute(int attribute, int ordinal) { return 0; }

static int compare(const SmLimits* sm, int minor, uint32_t threads, uint32_t registers, uint32_t shared_bytes) {
  const cudaOccDeviceProp device = {.computeMajor = sm->major,
                                    .computeMinor = minor,
                                    .maxThreadsPerBlock = 1024,
                                    .maxThreadsPerMultiprocessor = sm->threads,
                                    .regsPerBlock = sm->registers,
                                    .regsPerMultiprocessor = sm->registers,
                                    .warpSize = sm->warp_size,
                                    .sharedMemPerBlock = 48 << 10,
                                    .sharedMemPerMultiprocessor = sm->shared_bytes,
                                    .numSms = 1,
                                    .sharedMemPerBlockOptin = sm->shared_bytes - sm->reserved_shared_bytes,
                                    .reservedSharedMemPerBlock = sm->reserved_shared_bytes};
  const cudaOccFuncAttributes kernel = {.maxThreadsPerBlock = 1024,
                                        .numRegs = registers,
                                        .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                                        .maxDynamicSharedSizeBytes = device.sharedMemPerBlockOptin};
  const cudaOccDeviceState state = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
  cudaOccResult theirs = {0};
  const int error = cudaOccMaxActiveBlocksPerMultiprocessor(&theirs, &device, &kernel, &state, threads, shared_bytes);
  const int ours = cuda_blocks_per_sm(sm, threads, registers, shared_bytes);
  if (!error && ours == theirs.activeBlocksPerMultiprocessor) return 0;
  return printf("sm_%u%d, %u threads, %u registers, %u bytes: %d, not %d\n", sm->major, minor, threads, registers,
                shared_bytes, ours, theirs.activeBlocksPerMultiprocessor);
}

int main(void) {
  /* T4, A100, L4 and H100. */
  static const struct {
    int minor;
    SmLimits sm;
  } GPUS[] = {{5, {7, 32, 1024, 16, 65536, 64 << 10, 0}},
              {0, {8, 32, 2048, 32, 65536, 164 << 10, 1024}},
              {9, {8, 32, 1536, 24, 65536, 100 << 10, 1024}},
              {0, {9, 32, 2048, 32, 65536, 228 << 10, 1024}}};
  for (size_t i = 0; i < COUNT_OF(GPUS); i++) {
    for (uint32_t threads = 1; threads <= 1024; threads += 31) {
      for (uint32_t registers = 4; registers <= 255; registers += 7) {
        for (uint32_t bytes = 0; bytes < 60000; bytes = 2 * bytes + 700) {
          if (compare(&GPUS[i].sm, GPUS[i].minor, threads, registers, bytes)) return 1;
        }
      }
    }
  }
  return 0;
}

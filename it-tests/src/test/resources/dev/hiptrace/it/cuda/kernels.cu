// The checks' kernels, and a native library as nvcc makes one by default: with CUDA's runtime and NVTX inside it.
#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>

extern "C" {

__global__ void nothing() {}

__global__ void addOne(float* data) {
  __shared__ float staged[128];
  staged[threadIdx.x] = data[blockIdx.x * blockDim.x + threadIdx.x] + 1;
  __syncthreads();
  data[blockIdx.x * blockDim.x + threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

__global__ void spin(unsigned long long nanoseconds) {
  unsigned long long begin, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(begin));
  do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  while (now - begin < nanoseconds);
}

__global__ void polish(float* data, long rounds) {
  float* value = data + blockIdx.x * blockDim.x + threadIdx.x;
  float x = *value;
  for (long i = 0; i < rounds; i++) x = sqrtf(x * x + 1);
  *value = x;
}

int launchThree() {
  nvtxRangePushA("native step");
  nothing<<<2, 32>>>();
  nothing<<<3, 64, 256, cudaStreamPerThread>>>();
  cudaLaunchConfig_t config = {dim3(4, 2), dim3(16), 512};
  cudaLaunchKernelEx(&config, nothing);
  nvtxMarkA("launched");
  nvtxRangePop();
  return cudaDeviceSynchronize();
}

int launchAroundProfiler() {
  nothing<<<1, 1>>>();
  cudaProfilerStart();
  nothing<<<2, 1>>>();
  cudaProfilerStop();
  nothing<<<3, 1>>>();
  return cudaDeviceSynchronize();
}
}

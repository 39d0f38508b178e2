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

__global__ void copyWords(float4* to, const float4* from) {
  const size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
  to[i] = from[i];
}

__global__ void multiplyAdd(float* data, long rounds) {
  float a = threadIdx.x, b = a + 1, c = a + 2, d = a + 3;
#pragma unroll 8
  for (int i = 0; i < (int)rounds; i++) {
    a = a * 0.999f + 1;
    b = b * 0.999f + 1;
    c = c * 0.999f + 1;
    d = d * 0.999f + 1;
  }
  data[threadIdx.x] = a + b + c + d;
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

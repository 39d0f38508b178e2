// The simulator runs host functions of the same names, so only the signatures matter.
extern "C" __global__ void matrixTranspose(float* out, float* in, int width) {}
extern "C" __global__ void EmptyKernel() {}
extern "C" __global__ void sleepMicroseconds(int duration) {}
extern "C" __global__ void spinForever() {}

// No host function has these names. The second uses the features for which HIP sets up something of its own.
extern "C" __global__ void plainUnknownKernel() {}
__device__ int counter = 41;
extern "C" __global__ void unknownKernel(int* out, int index) {
  __shared__ int shared[64];
  volatile int scratch[256];
  scratch[index] = shared[index] = ++counter;
  int* heap = static_cast<int*>(malloc(sizeof(int)));
  printf("%p\n", heap);
  *out = scratch[threadIdx.x] + shared[threadIdx.x];
}

// It has shared memory, and needs nothing else.
extern "C" __global__ void sharingKernel() {
  __shared__ volatile int shared[1024];
  shared[threadIdx.x] = 1;
}

// Its name is mangled, as those of most real kernels are.
template <typename Element>
__global__ void templateKernel() {}
template __global__ void templateKernel<float>();

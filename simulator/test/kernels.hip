// The simulator runs host functions of the same names, so only the signatures matter.
extern "C" __global__ void matrixTranspose(float* out, float* in, int width) {}
extern "C" __global__ void EmptyKernel() {}
extern "C" __global__ void sleepMicroseconds(int duration) {}
extern "C" __global__ void spinForever() {}
extern "C" __global__ void unknownKernel() {}

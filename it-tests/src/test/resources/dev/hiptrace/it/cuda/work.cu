// Work that its call does not describe. This is built with per-thread default streams, and with what child kernels need.
#include <thread>

namespace {

__device__ char variable[64];

__global__ void wait(unsigned long long nanoseconds) {
  unsigned long long begin, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(begin));
  do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  while (now - begin < nanoseconds);
}

__global__ void parent() { wait<<<7, 1>>>(20000000); }

char* allocate() {
  char* device;
  cudaMalloc(&device, 1 << 16);
  return device;
}

cudaStream_t newStream() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

void follow(cudaStream_t follower, cudaStream_t leader) {
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaEventRecord(event, leader);
  cudaStreamWaitEvent(follower, event);
}

// A fill, a kernel on each of two branches, a copy and a last kernel.
int launchForked(int times, unsigned long long branchNanoseconds) {
  char* device = allocate();
  cudaStream_t trunk = newStream(), branch = newStream();
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal);
  cudaMemsetAsync(device, 0, 4096, trunk);
  follow(branch, trunk);
  wait<<<1, 1, 0, trunk>>>(0);
  wait<<<2, 1, 0, branch>>>(branchNanoseconds);
  follow(trunk, branch);
  cudaMemcpyAsync(device + 4096, device, 2048, cudaMemcpyDefault, trunk);
  wait<<<3, 1, 0, trunk>>>(0);
  cudaStreamEndCapture(trunk, &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  for (int i = 0; i < times; i++) cudaGraphLaunch(executable, trunk);
  return cudaGetLastError();
}

}  // namespace

extern "C" {

// The hundreds of each fill's size say which stream it is on.
int fillOnDefaultStreams() {
  char* device = allocate();
  cudaMemsetAsync(device, 0, 100, cudaStreamLegacy);
  cudaMemsetAsync(device, 0, 200);
  cudaMemset(device, 0, 204);
  cudaMemsetAsync(device, 0, 208, cudaStreamPerThread);
  std::thread([=] {
    cudaMemsetAsync(device, 0, 300);
    cudaStreamSynchronize(0);
  }).join();
  cudaMemsetAsync(device, 0, 400, newStream());
  return cudaDeviceSynchronize() | cudaGetLastError();
}

int copyIndirectly() {
  static char pageable[4096];
  char *device = allocate(), *pinned, *symbol, *rows;
  size_t pitch;
  cudaMallocHost(&pinned, 4096);
  cudaGetSymbolAddress(reinterpret_cast<void**>(&symbol), variable);
  cudaMallocPitch(&rows, &pitch, 16, 100);
  cudaMemcpy(pageable, symbol, 4, cudaMemcpyDefault);
  cudaMemcpy(rows + 99 * pitch, pageable, 8, cudaMemcpyDefault);
  cudaMemcpy(pageable + 64, pageable, 12, cudaMemcpyDefault);
  cudaMemcpy3DParms box = {};
  box.srcPtr = make_cudaPitchedPtr(device, 64, 64, 3);
  box.dstPtr = make_cudaPitchedPtr(pinned, 64, 64, 3);
  box.extent = make_cudaExtent(64, 3, 2);
  box.kind = cudaMemcpyDefault;
  cudaMemcpy3DAsync(&box, newStream());
  return cudaDeviceSynchronize() | cudaGetLastError();
}

int launchParent() {
  parent<<<1, 1>>>();
  return cudaDeviceSynchronize() | cudaGetLastError();
}

int leaveGraphsRunning() { return launchForked(3, 100000000); }

int leaveGraphStuck() { return launchForked(1, 8000000000); }
}

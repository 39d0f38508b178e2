/* The plain C loop that `hiptrace bandwidth` is compared with, on the first NVIDIA GPU. It needs no SDK:
 *   cc -O2 -o copy_baseline copy_baseline.c -ldl && ./copy_baseline SIZE_IN_MB...
 * Each line holds the route, the size, and the average and peak GB/s. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum { WARM_UPS = 3, TIMED_COPIES = 20, NON_BLOCKING = 1, PORTABLE = 1 };

static int (*cuInit)(unsigned), (*cuDevicePrimaryCtxRetain)(void**, int), (*cuCtxSetCurrent)(void*);
static int (*cuMemAlloc_v2)(void**, size_t), (*cuMemHostAlloc)(void**, size_t, unsigned);
static int (*cuStreamCreate)(void**, unsigned), (*cuMemcpyAsync)(void*, void*, size_t, void*);
static int (*cuEventCreate)(void**, unsigned), (*cuEventRecord)(void*, void*), (*cuEventSynchronize)(void*);
static int (*cuEventElapsedTime)(float*, void*, void*);
static void *stream, *start, *stop;

static void require(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "copy_baseline: %s failed\n", what);
  exit(1);
}

#define LINK(function) require((function = dlsym(driver, #function)) != NULL, "finding " #function)
#define CUDA(call) require((call) == 0, #call)

static void link_driver(void) {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  require(driver != NULL, "loading libcuda.so.1");
  LINK(cuInit), LINK(cuDevicePrimaryCtxRetain), LINK(cuCtxSetCurrent), LINK(cuMemAlloc_v2), LINK(cuMemHostAlloc);
  LINK(cuStreamCreate), LINK(cuMemcpyAsync);
  LINK(cuEventCreate), LINK(cuEventRecord), LINK(cuEventSynchronize), LINK(cuEventElapsedTime);
}

/* A copy within the GPU makes two passes over the size: it reads and it writes. */
static void measure(const char* route, void* to, void* from, size_t bytes, int passes) {
  double total_ms = 0, least_ms = 1e9;
  for (int i = -WARM_UPS; i < TIMED_COPIES; i++) {
    float ms;
    CUDA(cuEventRecord(start, stream));
    CUDA(cuMemcpyAsync(to, from, bytes, stream));
    CUDA(cuEventRecord(stop, stream));
    CUDA(cuEventSynchronize(stop));
    CUDA(cuEventElapsedTime(&ms, start, stop));
    if (i < 0) continue;
    total_ms += ms;
    if (ms < least_ms) least_ms = ms;
  }
  const double megabytes = passes * bytes / 1e6;
  printf("%s %zu %.3f %.3f\n", route, bytes >> 20, megabytes * TIMED_COPIES / total_ms, megabytes / least_ms);
}

int main(int argc, char** argv) {
  size_t capacity = 0;
  for (int i = 1; i < argc; i++) {
    require(atoi(argv[i]) > 0, "reading a size in MB");
    if ((size_t)atoi(argv[i]) << 20 > capacity) capacity = (size_t)atoi(argv[i]) << 20;
  }
  require(capacity > 0, "reading a size in MB");

  void *context, *host, *first, *second;
  link_driver();
  CUDA(cuInit(0));
  CUDA(cuDevicePrimaryCtxRetain(&context, 0));
  CUDA(cuCtxSetCurrent(context));
  CUDA(cuMemHostAlloc(&host, capacity, PORTABLE));
  CUDA(cuMemAlloc_v2(&first, capacity));
  CUDA(cuMemAlloc_v2(&second, capacity));
  CUDA(cuStreamCreate(&stream, NON_BLOCKING));
  CUDA(cuEventCreate(&start, 0));
  CUDA(cuEventCreate(&stop, 0));
  for (int i = 1; i < argc; i++) measure("0>1", first, host, (size_t)atoi(argv[i]) << 20, 1);
  for (int i = 1; i < argc; i++) measure("1>0", host, first, (size_t)atoi(argv[i]) << 20, 1);
  for (int i = 1; i < argc; i++) measure("1>1", second, first, (size_t)atoi(argv[i]) << 20, 2);
}

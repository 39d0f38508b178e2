/* The tracers that the benchmarks compare the agent with. Each function takes HIP's tracer slot. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { DOMAIN_HIP_API = 3 };

typedef struct CallData CallData;
struct CallData {
  uint64_t correlation_id;
  char arguments[1528];
  void (*on_enter)(uint32_t api, CallData* data);
  void (*on_exit)(uint32_t api, CallData* data);
};

static uint64_t calls;

uint64_t peer_calls(void) { return calls; }

static void read_clock(uint32_t api, CallData* data) {
  (void)api, (void)data;
  struct timespec time;
  clock_gettime(CLOCK_BOOTTIME, &time);
}

static int on_call(uint32_t domain, uint32_t api, CallData* data) {
  (void)api;
  if (domain != DOMAIN_HIP_API) return -1;
  data->correlation_id = ++calls;
  data->on_enter = data->on_exit = read_clock;
  return 0;
}

/* The least that any tracer must do: a callback that reads the clock twice. */
int peer_bare(void) {
  void (*register_tracer)(void*) = dlsym(dlopen("libamdhip64.so", RTLD_NOW), "hipRegisterTracerCallback");
  register_tracer(on_call);
  return 0;
}

static void count_call(uint32_t domain, uint32_t api, const void* data, void* unused) {
  (void)domain, (void)api, (void)unused;
  calls += ((const uint32_t*)data)[2] == 0; /* The phase: on entering. */
}

static void write_records(const char* begin, const char* end, void* file) { fwrite(begin, 1, end - begin, file); }

/* roctracer, with activity records going to a file and an API callback. */
int peer_roctracer(void) {
  void* library = dlopen(getenv("ROCTRACER_LIB"), RTLD_NOW | RTLD_GLOBAL);
  if (!library) return 1;
  struct {
    uint32_t mode;
    size_t buffer_bytes;
    void *allocate, *allocate_data, *on_full, *on_full_data;
  } pool = {.buffer_bytes = 2 << 20, .on_full = write_records, .on_full_data = tmpfile()};
  int (*open_pool)(void*) = dlsym(library, "roctracer_open_pool");
  int (*enable_activity)(uint32_t) = dlsym(library, "roctracer_enable_domain_activity");
  int (*enable_callback)(uint32_t, void*, void*) = dlsym(library, "roctracer_enable_domain_callback");
  return open_pool(&pool) || enable_activity(DOMAIN_HIP_API) || enable_callback(DOMAIN_HIP_API, count_call, NULL);
}

/* The tracers that the benchmarks compare the agent with. Each set-up takes HIP's tracer slot, and returns zero
 * if it has. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { DOMAIN_HIP_OPS = 2, DOMAIN_HIP_API = 3 };
enum { OP_DISPATCH = 0 };

typedef struct CallData CallData;
struct CallData {
  uint64_t correlation_id;
  char arguments[1528];
  void (*on_enter)(uint32_t api, CallData* data);
  void (*on_exit)(uint32_t api, CallData* data);
};

/* How HIP's and roctracer's records begin. */
typedef struct {
  uint32_t domain, kind, op;
} Record;

static uint64_t calls;
static _Atomic uint64_t kernels;
static void* roctracer;
static int (*next_record)(const Record* record, const Record** next);

static void flush(void) {
  int (*flush_activity)(void) = roctracer ? dlsym(roctracer, "roctracer_flush_activity") : NULL;
  if (flush_activity) flush_activity();
}

uint64_t peer_calls(void) {
  flush();
  return calls;
}

uint64_t peer_kernels(void) {
  flush();
  return kernels;
}

static void read_clock(uint32_t api, CallData* data) {
  (void)api, (void)data;
  struct timespec time;
  clock_gettime(CLOCK_BOOTTIME, &time);
}

static int on_call(uint32_t domain, uint32_t operation, CallData* data) {
  /* Null asks whether to time the op, and later releases follow that with the value 1. */
  if (domain == DOMAIN_HIP_OPS && operation == OP_DISPATCH && (uintptr_t)data > 1) kernels++;
  if (domain != DOMAIN_HIP_API) return domain == DOMAIN_HIP_OPS ? 0 : -1;
  data->correlation_id = ++calls;
  data->on_enter = data->on_exit = read_clock;
  return 0;
}

/* The least that any tracer must do: read the clock twice for a call, and have HIP time its ops. */
int peer_bare(void) {
  void (*register_tracer)(void*) = dlsym(dlopen("libamdhip64.so", RTLD_NOW), "hipRegisterTracerCallback");
  register_tracer(on_call);
  return 0;
}

static void write_records(const char* begin, const char* end, void* file) {
  for (const Record* record = (const Record*)begin; record < (const Record*)end; next_record(record, &record)) {
    calls += record->domain == DOMAIN_HIP_API;
    if (record->domain == DOMAIN_HIP_OPS && record->op == OP_DISPATCH) kernels++;
  }
  fwrite(begin, 1, end - begin, file);
}

/* roctracer at its lightest: records of calls and ops, which its own thread writes to a file. */
int peer_records(void) {
  if (!(roctracer = dlopen(getenv("ROCTRACER_LIB"), RTLD_NOW | RTLD_GLOBAL))) return 1;
  struct {
    uint32_t mode;
    size_t buffer_bytes;
    void *allocate, *allocate_data, *on_full, *on_full_data;
  } pool = {.buffer_bytes = 2 << 20, .on_full = write_records, .on_full_data = tmpfile()};
  next_record = dlsym(roctracer, "roctracer_next_record");
  int (*open_pool)(void*) = dlsym(roctracer, "roctracer_open_pool");
  int (*enable_activity)(uint32_t) = dlsym(roctracer, "roctracer_enable_domain_activity");
  return open_pool(&pool) || enable_activity(DOMAIN_HIP_API) || enable_activity(DOMAIN_HIP_OPS);
}

static void do_nothing(uint32_t domain, uint32_t api, const void* data, void* unused) {
  (void)domain, (void)api, (void)data, (void)unused;
}

/* roctracer at its heaviest: with an API callback too, which a tool needs for arguments. Java adds the ids. */
int peer_ids(void) {
  if (peer_records()) return 1;
  int (*enable_callback)(uint32_t, void*, void*) = dlsym(roctracer, "roctracer_enable_domain_callback");
  return enable_callback(DOMAIN_HIP_API, do_nothing, NULL);
}

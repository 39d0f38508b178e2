/* The least that a tracer on CUPTI can do: the benchmark's floor, the checks' other subscriber, and the recorder of
 * CUPTI's raw records. */
#include <dlfcn.h>
#include <stdio.h>

#include "cuda/cupti_api.h"

enum { BUFFER_BYTES = 2 << 20, BUFFERS = 16 };

static CuptiFunctions cupti;
static _Alignas(8) uint8_t buffers[BUFFERS][BUFFER_BYTES];
static atomic_uint next_buffer;
static atomic_int kernels;
static FILE* recording;

static void lend(uint8_t** buffer, size_t* size, size_t* max_records) {
  *buffer = buffers[next_buffer++ % BUFFERS];
  *size = BUFFER_BYTES;
  *max_records = 0;
}

/* An entry is two 32-bit sizes, the record as CUPTI wrote it, and the kernel's name that it points to. */
static void save(const CuptiKernel* record, const void* end) {
  const char* name = record->kind == ACTIVITY_KERNEL ? record->name : "";
  const uint32_t sizes[] = {(uint32_t)((const char*)end - (const char*)record), (uint32_t)strlen(name) + 1};
  fwrite(sizes, sizeof sizes, 1, recording);
  fwrite(record, sizes[0], 1, recording);
  fwrite(name, sizes[1], 1, recording);
  fflush(recording);
}

static void take(void* context, uint32_t stream, uint8_t* buffer, size_t size, size_t used_bytes) {
  const void *record = NULL, *previous = NULL;
  for (; !cupti.next_record(buffer, used_bytes, &record); previous = record) {
    kernels += ((const CuptiKernel*)record)->kind == ACTIVITY_KERNEL;
    if (recording && previous) save(previous, record);
  }
  if (recording && previous) save(previous, buffer + used_bytes);
  memset(buffer, 0, BUFFER_BYTES);
}

static void ignore(void* unused, uint32_t domain, uint32_t id, const void* data) {}

/* `recording_path` may be null. Returns zero for success. */
int floor_start(const char* cupti_path, long with_callbacks, const char* recording_path) {
  void* library = dlopen(cupti_path, RTLD_LAZY);
  if (!library || (recording_path && !(recording = fopen(recording_path, "w")))) return -1;
  int (*enable_domain)(uint32_t on, void* subscriber, uint32_t domain) = dlsym(library, "cuptiEnableDomain");
  cupti.subscribe = dlsym(library, "cuptiSubscribe");
  cupti.set_attribute = dlsym(library, "cuptiActivitySetAttribute");
  cupti.register_buffers = dlsym(library, "cuptiActivityRegisterCallbacks");
  cupti.enable_activity = dlsym(library, "cuptiActivityEnable");
  cupti.next_record = dlsym(library, "cuptiActivityGetNextRecord");
  cupti.flush = dlsym(library, "cuptiActivityFlushAll");
  explicit_bzero(buffers, sizeof buffers);
  void* subscriber;
  return cupti.subscribe(&subscriber, ignore, NULL) ||
         (with_callbacks && enable_domain(true, subscriber, DOMAIN_DRIVER)) ||
         cupti.set_attribute(ATTRIBUTE_ZEROED_BUFFERS, &(size_t){1}, &(uint8_t){true}) ||
         cupti.register_buffers(lend, take) || cupti.enable_activity(ACTIVITY_KERNEL) ||
         cupti.enable_activity(ACTIVITY_COPY) || cupti.enable_activity(ACTIVITY_FILL);
}

/* The number of kernels that have finished. */
int floor_kernels(void) {
  cupti.flush(FLUSH_FINISHED);
  return kernels;
}

#include "cuda/driver.h"

#include <dlfcn.h>
#include <stdio.h>

#include "cuda/cupti_api.h"
#include "record/memory_map.h"

static int (*is_capturing)(uint64_t stream, int* status);
static int (*device_attribute)(int* value, int attribute, int device);
static int (*pointer_attributes)(unsigned count, const int* attributes, void** values, uint64_t address);

void cuda_driver_bind(void* driver) {
  is_capturing = dlsym(driver, "cuStreamIsCapturing");
  device_attribute = dlsym(driver, "cuDeviceGetAttribute");
  pointer_attributes = dlsym(driver, "cuPointerGetAttributes");
}

bool cuda_is_capturing(uint64_t stream) {
  int status = 0;
  return is_capturing && !is_capturing(stream, &status) && status;
}

void cuda_architecture(char* text, size_t size, int ordinal) {
  int major, minor;
  if (device_attribute && !device_attribute(&major, DEVICE_MAJOR, ordinal) &&
      !device_attribute(&minor, DEVICE_MINOR, ordinal)) {
    snprintf(text, size, "sm_%d%d", major, minor);
  }
}

/* The device is left out, since CUPTI names it in the op. */
Memory cuda_memory_at(uint64_t address) {
  static const int ATTRIBUTES[] = {POINTER_MEMORY_TYPE, POINTER_IS_MANAGED};
  uint32_t type = 0, is_managed = 0;
  if (!pointer_attributes ||
      pointer_attributes(COUNT_OF(ATTRIBUTES), ATTRIBUTES, (void*[]){&type, &is_managed}, address)) {
    return (Memory){0};
  }
  if (is_managed) return (Memory){.kind = MEMORY_MANAGED};
  return (Memory){.kind = !type ? MEMORY_PAGEABLE : type == MEMORY_TYPE_HOST ? MEMORY_PINNED : MEMORY_DEVICE};
}

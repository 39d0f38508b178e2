#include "cuda/driver.h"

#include <dlfcn.h>
#include <stdio.h>

#include "cuda/cupti_api.h"
#include "record/memory_map.h"

static int (*is_capturing)(uint64_t stream, int* status);
static int (*exchange_capture_mode)(int* mode);
static int (*synchronize_stream)(uint64_t stream);
static int (*device_uuid)(uint8_t* uuid, int device);
static int (*device_attribute)(int* value, int attribute, int device);
static int (*pointer_attributes)(unsigned count, const int* attributes, void** values, uint64_t address);

void cuda_driver_bind(void* driver) {
  is_capturing = dlsym(driver, "cuStreamIsCapturing");
  exchange_capture_mode = dlsym(driver, "cuThreadExchangeStreamCaptureMode");
  synchronize_stream = dlsym(driver, "cuStreamSynchronize");
  device_uuid = dlsym(driver, "cuDeviceGetUuid_v2");
  device_attribute = dlsym(driver, "cuDeviceGetAttribute");
  pointer_attributes = dlsym(driver, "cuPointerGetAttributes");
}

bool cuda_is_capturing(uint64_t stream) {
  int status = 0;
  return is_capturing && !is_capturing(stream, &status) && status;
}

bool cuda_await_stream(uint64_t stream) {
  /* Or the wait would spoil a capture that another thread has just begun. */
  int mode = CAPTURE_RELAXED;
  exchange_capture_mode(&mode);
  const int result = synchronize_stream(stream);
  exchange_capture_mode(&mode);
  return !result;
}

uint32_t cuda_device_attribute(int attribute, int ordinal) {
  int value;
  return device_attribute && !device_attribute(&value, attribute, ordinal) && value > 0 ? (uint32_t)value : 0;
}

void cuda_device_details(DeviceDetails* details, int ordinal) {
  const uint32_t major = cuda_device_attribute(DEVICE_MAJOR, ordinal);
  if (major) {
    snprintf(details->architecture, sizeof details->architecture, "sm_%u%u", major,
             cuda_device_attribute(DEVICE_MINOR, ordinal));
  }
  uint8_t uuid[16];
  if (device_uuid && !device_uuid(uuid, ordinal)) {
    for (size_t i = 0; i < sizeof uuid; i++) sprintf(details->uuid + 2 * i, "%02x", uuid[i]);
  }
  details->compute_units = cuda_device_attribute(DEVICE_UNITS, ordinal);
  details->warp_size = cuda_device_attribute(DEVICE_WARP_SIZE, ordinal);
  details->threads_per_unit = cuda_device_attribute(DEVICE_THREADS_PER_UNIT, ordinal);
  /* The bus carries data on both edges of the clock. */
  const uint64_t transfers_per_second = UINT64_C(2000) * cuda_device_attribute(DEVICE_MEMORY_KHZ, ordinal);
  details->dram_bytes_per_second = transfers_per_second * cuda_device_attribute(DEVICE_MEMORY_BITS, ordinal) / 8;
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

/* The copy of libamdhip64 that the probe has hooked. */
#pragma once

#include "record/devices.h"

typedef struct {
  void (*register_tracer)(int (*tracer)(uint32_t domain, uint32_t operation, void* data));
  const char* (*api_name)(uint32_t api);
  const char* (*kernel_name)(uint64_t function);
  const char* (*kernel_name_of_stub)(uint64_t stub, uint64_t stream);
  /* Not an API call: it leaves the last error alone. Returns -1 for a stream that does not exist. */
  int (*stream_device)(uint64_t stream);
  int (*version)(int* version);
  int (*peek_error)(void);
  int (*take_call_error)(void);
  int (*set_device)(int device);
  int (*synchronize_device)(void);
  int (*is_capturing)(uint64_t stream, int* status);
  int (*exchange_capture_mode)(int* mode);
  int (*launch_host_function)(uint64_t stream, void (*function)(void*), void* data);
  int (*hsa_system_info)(int attribute, uint64_t* value);
  DeviceQueries devices;
} HipFunctions;

extern HipFunctions hip;

/* Fills `hip`. A function that the release lacks is null. */
void hip_bind(void* library);

/* The API id of an exported function, or zero if it is not this copy's or is not traced. */
uint32_t hip_library_api_at(void* function);

#include "hip/library.h"

#include <dlfcn.h>

#include "hip/api.h"

HipFunctions hip;

static void* _Atomic library_base;

void hip_bind(void* library) {
  hip = (HipFunctions){
      .register_tracer = dlsym(library, HIP_TRACER_SYMBOL),
      .api_name = dlsym(library, "hipApiName"),
      .kernel_name = dlsym(library, "hipKernelNameRef"),
      .kernel_name_of_stub = dlsym(library, "hipKernelNameRefByPtr"),
      .stream_device = dlsym(library, "hipGetStreamDeviceId"),
      .version = dlsym(library, "hipRuntimeGetVersion"),
      .peek_error = dlsym(library, "hipPeekAtLastError"),
      .take_call_error = dlsym(library, "hipExtGetLastError"),
      .set_device = dlsym(library, "hipSetDevice"),
      .synchronize_device = dlsym(library, "hipDeviceSynchronize"),
      .is_capturing = dlsym(library, "hipStreamIsCapturing"),
      .exchange_capture_mode = dlsym(library, "hipThreadExchangeStreamCaptureMode"),
      .launch_host_function = dlsym(library, "hipLaunchHostFunc"),
      .hsa_system_info = dlsym(library, "hsa_system_get_info"),
      .devices = {dlsym(library, "hipGetDeviceCount"), dlsym(library, "hipDeviceGetName"),
                  dlsym(library, "hipDeviceGetPCIBusId"), dlsym(library, "hipDeviceTotalMem"),
                  dlsym(library, "hipDeviceCanAccessPeer")},
  };
  Dl_info found;
  if (dladdr(hip.register_tracer, &found)) library_base = found.dli_fbase;
}

uint32_t hip_library_api_at(void* function) {
  Dl_info found;
  if (!dladdr(function, &found) || found.dli_fbase != library_base || !found.dli_sname) return 0;
  for (uint32_t api = 1; api < HIP_MAX_APIS; api++) {
    if (strcmp(hip.api_name(api), found.dli_sname) == 0) return api;
  }
  return 0;
}

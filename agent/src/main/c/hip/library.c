#include "hip/library.h"

#include <dlfcn.h>
#include <link.h>

#include "hip/api.h"
#include "store/format.h"
#include "store/notices.h"
#include "store/status.h"

HipLibrary hip_copies[HIP_MAX_COPIES];
_Atomic size_t hip_copy_count;
__thread HipLibrary* hip;

static int find_storage(struct dl_phdr_info* library, size_t size, void* context) {
  HipLibrary* copy = context;
  if (library->dlpi_addr != (uintptr_t)copy->base) return 0;
  for (const ElfW(Phdr)* part = library->dlpi_phdr; part < library->dlpi_phdr + library->dlpi_phnum; part++) {
    if (part->p_type == PT_TLS) copy->storage = (HipStorage){.module = library->dlpi_tls_modid, .bytes = part->p_memsz};
  }
  return 1;
}

static void find_functions(HipLibrary* copy, void* library) {
  *copy = (HipLibrary){
      .register_tracer = dlsym(library, HIP_TRACER_SYMBOL),
      .api_name = dlsym(library, "hipApiName"),
      .kernel_name = dlsym(library, "hipKernelNameRef"),
      .kernel_name_of_stub = dlsym(library, "hipKernelNameRefByPtr"),
      .stream_device = dlsym(library, "hipGetStreamDeviceId"),
      .version = dlsym(library, "hipRuntimeGetVersion"),
      .set_device = dlsym(library, "hipSetDevice"),
      .device_attribute = dlsym(library, "hipDeviceGetAttribute"),
      .function_attribute = dlsym(library, "hipFuncGetAttribute"),
      .stub_attributes = dlsym(library, "hipFuncGetAttributes"),
      .blocks_of_function = dlsym(library, "hipModuleOccupancyMaxActiveBlocksPerMultiprocessor"),
      .blocks_of_stub = dlsym(library, "hipOccupancyMaxActiveBlocksPerMultiprocessor"),
      .exchange_capture_mode = dlsym(library, "hipThreadExchangeStreamCaptureMode"),
      .is_capturing = dlsym(library, "hipStreamIsCapturing"),
      .capture_info = dlsym(library, "hipStreamGetCaptureInfo_v2"),
      .stream_flags = dlsym(library, "hipStreamGetFlags"),
      .query_stream = dlsym(library, "hipStreamQuery"),
      .synchronize_stream = dlsym(library, "hipStreamSynchronize"),
      .allocate_host = dlsym(library, "hipHostMalloc"),
      .free_host = dlsym(library, "hipHostFree"),
      .pointer_attributes = dlsym(library, "hipPointerGetAttributes"),
      .graph_nodes = dlsym(library, "hipGraphGetNodes"),
      .node_type = dlsym(library, "hipGraphNodeGetType"),
      .node_dependencies = dlsym(library, "hipGraphNodeGetDependencies"),
      .node_dependents = dlsym(library, "hipGraphNodeGetDependentNodes"),
      .kernel_of_node = dlsym(library, "hipGraphKernelNodeGetParams"),
      .child_graph = dlsym(library, "hipGraphChildGraphNodeGetGraph"),
      .print_graph = dlsym(library, "hipGraphDebugDotPrint"),
      .hsa_system_info = dlsym(library, "hsa_system_get_info"),
      .hsa_visit_agents = dlsym(library, "hsa_iterate_agents"),
      .hsa_agent_info = dlsym(library, "hsa_agent_get_info"),
      .hsa_pointer_info = dlsym(library, "hsa_amd_pointer_info"),
      .devices = {dlsym(library, "hipGetDeviceCount"), dlsym(library, "hipDeviceGetName"),
                  dlsym(library, "hipDeviceGetPCIBusId"), dlsym(library, "hipDeviceTotalMem"),
                  dlsym(library, "hipDeviceCanAccessPeer")},
      .is_simulated = dlsym(library, "hsasim_version") != NULL,
  };
}

static HipLibrary* copy_at(const void* base) {
  for (HipLibrary* copy = hip_copies; copy < hip_copies + hip_copy_count; copy++) {
    if (copy->base == base) return copy;
  }
  return NULL;
}

HipLibrary* hip_bind(void* library, const char* path) {
  Dl_info found;
  if (!dladdr(dlsym(library, HIP_TRACER_SYMBOL), &found) || copy_at(found.dli_fbase)) return NULL;
  if (hip_copy_count == HIP_MAX_COPIES) {
    status_set(STATUS_GAP_CUT_SHORT, 1);
    notice("more than %d copies of HIP are loaded; %s is not traced", HIP_MAX_COPIES, path);
    return NULL;
  }
  HipLibrary* copy = &hip_copies[hip_copy_count];
  find_functions(copy, library);
  copy->first_api = (uint32_t)hip_copy_count * HIP_MAX_APIS;
  copy->base = found.dli_fbase;
  copy->path = path;
  dl_iterate_phdr(find_storage, copy);
  hip_copy_count++;
  return copy;
}

uint32_t hip_api_at(void* function) {
  Dl_info found;
  const HipLibrary* copy = dladdr(function, &found) && found.dli_sname ? copy_at(found.dli_fbase) : NULL;
  for (uint32_t api = 1; copy && copy->slot_is_ours && api < HIP_MAX_APIS; api++) {
    if (strcmp(copy->api_name(api), found.dli_sname) == 0) return copy->first_api + api;
  }
  return 0;
}

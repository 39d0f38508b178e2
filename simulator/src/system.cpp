// Runtime start and stop, the system clock, and system-wide queries.
#include <hsa/hsa_ven_amd_loader.h>
#include <time.h>

#include <algorithm>

#include "topology.h"

using namespace hsasim;

namespace {

std::atomic<int> initCount{0};

hsa_status_t queryHostAddress(const void* device, const void** host) { return answer(host, device); }

}  // namespace

// Tracers look this symbol up to label their traces as simulated.
extern "C" const char* hsasim_version() { return "1"; }

// HSASIM_CLOCK_OFFSET_NS moves this clock away from CLOCK_MONOTONIC, as a system suspend would.
uint64_t hsasim::nowNs() {
  static const long offset = envNumber("HSASIM_CLOCK_OFFSET_NS", 0);
  timespec now;
  clock_gettime(CLOCK_BOOTTIME, &now);
  return now.tv_sec * 1'000'000'000ull + now.tv_nsec + offset;
}

hsa_status_t hsa_init() {
  if (agents().size() == 1) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  ++initCount;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_shut_down() {
  if (initCount == 0) return HSA_STATUS_ERROR_NOT_INITIALIZED;
  --initCount;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void* out) {
  if (initCount == 0) return HSA_STATUS_ERROR_NOT_INITIALIZED;
  switch (attribute) {
    case HSA_SYSTEM_INFO_VERSION_MAJOR:
    case HSA_SYSTEM_INFO_VERSION_MINOR:
      return answer<uint16_t>(out, 1);
    case HSA_SYSTEM_INFO_TIMESTAMP:
      return answer(out, nowNs());
    case HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY:
      return answer<uint64_t>(out, 1'000'000'000);
    case HSA_AMD_SYSTEM_INFO_SVM_SUPPORTED:
    case HSA_AMD_SYSTEM_INFO_SVM_ACCESSIBLE_BY_DEFAULT:
    case HSA_AMD_SYSTEM_INFO_VIRTUAL_MEM_API_SUPPORTED:
    case HSA_AMD_SYSTEM_INFO_XNACK_ENABLED:
      return answer(out, false);
    default:
      return unknownAttribute(__func__, attribute);
  }
}

hsa_status_t hsa_system_extension_supported(uint16_t extension, uint16_t, uint16_t, bool* result) {
  return answer(result, extension == HSA_EXTENSION_AMD_LOADER);
}

hsa_status_t hsa_system_get_major_extension_table(uint16_t extension, uint16_t, size_t length, void* table) {
  if (extension != HSA_EXTENSION_AMD_LOADER) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  hsa_ven_amd_loader_1_03_pfn_t loader{};
  loader.hsa_ven_amd_loader_query_host_address = queryHostAddress;
  std::memcpy(table, &loader, std::min(length, sizeof loader));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_status_string(hsa_status_t status, const char** text) {
  *text = status == HSA_STATUS_SUCCESS ? "success" : "simulated HSA error";
  return HSA_STATUS_SUCCESS;
}

// Runtime start and stop, the system clock, and system-wide queries.
#include <hsa/hsa_ven_amd_loader.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>

#include "topology.h"

using namespace hsasim;

namespace {

std::atomic<int> initCount{0};
std::atomic<pid_t> changingThread{0};

// ROCr counts as open while it starts and stops, but divides by zero or uses freed memory if it is called then.
void changeSlowly(const char* variable) {
  const long milliseconds = envNumber(variable, 0);
  if (!milliseconds) return;
  changingThread = gettid();
  usleep(milliseconds * 1000);
  changingThread = 0;
}

void start() {
  // ROCr holds the driver's device file open from here on, which can be seen without calling it.
  memfd_create("/dev/kfd", MFD_CLOEXEC);
  changeSlowly("HSASIM_INIT_MS");
  std::atexit([] { changeSlowly("HSASIM_EXIT_MS"); });
}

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

void hsasim::refuseWhileChanging(const char* function) {
  const pid_t changing = changingThread;
  if (!changing || changing == gettid()) return;
  std::fprintf(stderr, "hsasim: %s was called while another thread started or stopped the runtime\n", function);
  std::abort();
}

hsa_status_t hsa_init() {
  static std::once_flag started;
  if (agents().size() == 1) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  ++initCount;
  std::call_once(started, start);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_shut_down() {
  refuseWhileChanging(__func__);
  if (initCount == 0) return HSA_STATUS_ERROR_NOT_INITIALIZED;
  --initCount;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void* out) {
  refuseWhileChanging(__func__);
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
  refuseWhileChanging(__func__);
  return answer(result, extension == HSA_EXTENSION_AMD_LOADER);
}

hsa_status_t hsa_system_get_major_extension_table(uint16_t extension, uint16_t, size_t length, void* table) {
  refuseWhileChanging(__func__);
  if (extension != HSA_EXTENSION_AMD_LOADER) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  hsa_ven_amd_loader_1_03_pfn_t loader{};
  loader.hsa_ven_amd_loader_query_host_address = queryHostAddress;
  std::memcpy(table, &loader, std::min(length, sizeof loader));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_status_string(hsa_status_t status, const char** text) {
  refuseWhileChanging(__func__);
  *text = status == HSA_STATUS_SUCCESS ? "success" : "simulated HSA error";
  return HSA_STATUS_SUCCESS;
}

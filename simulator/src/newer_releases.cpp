// Entry points that HIP 6.4 and 7 call as they start. Not every release's headers declare them, so none is included.
#include <cstdint>

constexpr int kSuccess = 0;

extern "C" int hsa_amd_enable_logging(uint8_t*, void*) { return kSuccess; }

// No simulated GPU faults, so the handler is never called.
extern "C" int hsa_amd_register_system_event_handler(void*, void*) { return kSuccess; }

extern "C" int hsa_amd_memory_get_preferred_copy_engine(uint64_t, uint64_t, uint32_t* engines) {
  *engines = 0;  // No preference.
  return kSuccess;
}

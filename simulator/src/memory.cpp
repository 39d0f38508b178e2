// Pool allocations. All of them, device memory included, are anonymous host mappings.
#include <sys/mman.h>

#include <map>
#include <mutex>

#include "topology.h"

using namespace hsasim;

namespace {

struct Allocation {
  Pool* pool;
  size_t size;
};

struct Allocations {
  std::mutex mutex;
  std::map<char*, Allocation, std::less<>> byAddress;
};

}  // namespace

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t handle, size_t size, uint32_t, void** ptr) {
  if (size == 0) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  Pool& pool = fromHandle<Pool>(handle);
  auto& all = immortal<Allocations>();
  std::lock_guard lock(all.mutex);
  if (size > pool.capacity - pool.owner.allocatedBytes) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  void* base = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (base == MAP_FAILED) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  pool.owner.allocatedBytes += size;
  all.byAddress[static_cast<char*>(base)] = {&pool, size};
  return answer(ptr, base);
}

hsa_status_t hsa_amd_memory_pool_free(void* ptr) {
  if (!ptr) return HSA_STATUS_SUCCESS;
  auto& all = immortal<Allocations>();
  std::lock_guard lock(all.mutex);
  auto node = all.byAddress.extract(static_cast<char*>(ptr));
  if (!node) return HSA_STATUS_ERROR_INVALID_ALLOCATION;
  node.mapped().pool->owner.allocatedBytes -= node.mapped().size;
  munmap(ptr, node.mapped().size);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_pointer_info(const void* ptr, hsa_amd_pointer_info_t* out, void* (*)(size_t),
                                  uint32_t* accessibleCount, hsa_agent_t**) {
  hsa_amd_pointer_info_t info{};
  info.size = std::min<uint32_t>(out->size, sizeof info);
  const char* address = static_cast<const char*>(ptr);
  auto& all = immortal<Allocations>();
  std::lock_guard lock(all.mutex);
  if (auto next = all.byAddress.upper_bound(address); next != all.byAddress.begin()) {
    const auto& [base, allocation] = *std::prev(next);
    if (address < base + allocation.size) {
      info.type = HSA_EXT_POINTER_TYPE_HSA;
      info.agentBaseAddress = info.hostBaseAddress = base;
      info.sizeInBytes = allocation.size;
      info.agentOwner = toHandle<hsa_agent_t>(&allocation.pool->owner);
      info.global_flags = allocation.pool->flags;
    }
  }
  if (accessibleCount) *accessibleCount = 0;
  std::memcpy(out, &info, info.size);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_memory_copy(void* dst, const void* src, size_t size) {
  std::memmove(dst, src, size);
  return HSA_STATUS_SUCCESS;
}

// Every agent shares the process's address space, so pinning and granting access have nothing to do.
hsa_status_t hsa_amd_memory_lock_to_pool(void* host, size_t, hsa_agent_t*, int, hsa_amd_memory_pool_t, uint32_t,
                                         void** device) {
  return answer(device, host);
}
hsa_status_t hsa_amd_memory_unlock(void*) { return HSA_STATUS_SUCCESS; }
hsa_status_t hsa_memory_register(void*, size_t) { return HSA_STATUS_SUCCESS; }
hsa_status_t hsa_memory_deregister(void*, size_t) { return HSA_STATUS_SUCCESS; }
hsa_status_t hsa_amd_coherency_set_type(hsa_agent_t, hsa_amd_coherency_type_t) { return HSA_STATUS_SUCCESS; }
hsa_status_t hsa_amd_agents_allow_access(uint32_t, const hsa_agent_t*, const uint32_t*, const void*) {
  return HSA_STATUS_SUCCESS;
}

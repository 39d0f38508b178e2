// Reserved addresses and the memory that is mapped to them, on which HIP 7 builds hipMallocAsync.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "topology.h"

using namespace hsasim;

namespace {

// Memory with no address of its own is a file in memory.
struct Backing {
  Pool& pool;
  size_t size;
  int file;
};

void* reserve(void* address, size_t size, int flags) {
  return mmap(address, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

hsa_status_t statusOf(const void* mapping) {
  return mapping == MAP_FAILED ? HSA_STATUS_ERROR_OUT_OF_RESOURCES : HSA_STATUS_SUCCESS;
}

}  // namespace

hsa_status_t hsa_amd_vmem_address_reserve_align(void** out, size_t size, uint64_t, uint64_t alignment, uint64_t) {
  alignment = std::max<uint64_t>(alignment, getpagesize());
  char* wide = static_cast<char*>(reserve(nullptr, size + alignment, 0));
  if (wide == MAP_FAILED) return statusOf(wide);
  const size_t before = -reinterpret_cast<uintptr_t>(wide) % alignment;
  if (before) munmap(wide, before);
  munmap(wide + before + size, alignment - before);
  return answer<void*>(out, wide + before);
}

hsa_status_t hsa_amd_vmem_address_reserve(void** out, size_t size, uint64_t wanted, uint64_t flags) {
  return hsa_amd_vmem_address_reserve_align(out, size, wanted, 0, flags);
}

hsa_status_t hsa_amd_vmem_address_free(void* address, size_t size) {
  return munmap(address, size) ? HSA_STATUS_ERROR_INVALID_ALLOCATION : HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_handle_create(hsa_amd_memory_pool_t handle, size_t size, hsa_amd_memory_type_t, uint64_t,
                                        hsa_amd_vmem_alloc_handle_t* out) {
  Pool& pool = fromHandle<Pool>(handle);
  const int file = size <= pool.capacity - pool.owner.allocatedBytes ? memfd_create("hsasim", MFD_CLOEXEC) : -1;
  if (file < 0 || ftruncate(file, size)) {
    close(file);
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  }
  pool.owner.allocatedBytes += size;
  return answer(out, toHandle<hsa_amd_vmem_alloc_handle_t>(new Backing{pool, size, file}));
}

hsa_status_t hsa_amd_vmem_handle_release(hsa_amd_vmem_alloc_handle_t handle) {
  Backing* backing = &fromHandle<Backing>(handle);
  backing->pool.owner.allocatedBytes -= backing->size;
  close(backing->file);
  delete backing;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_map(void* address, size_t size, size_t offset, hsa_amd_vmem_alloc_handle_t handle, uint64_t) {
  const int file = fromHandle<Backing>(handle).file;
  return statusOf(mmap(address, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, offset));
}

hsa_status_t hsa_amd_vmem_unmap(void* address, size_t size) { return statusOf(reserve(address, size, MAP_FIXED)); }

// Every agent shares the process's address space.
hsa_status_t hsa_amd_vmem_set_access(void*, size_t, const hsa_amd_memory_access_desc_t*, size_t) {
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_get_access(void*, hsa_access_permission_t* permission, hsa_agent_t) {
  return answer(permission, HSA_ACCESS_PERMISSION_RW);
}

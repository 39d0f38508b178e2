#include "hip/agents.h"

#include <stdio.h>

#include "hip/library.h"
#include "record/memory_map.h"

enum { MAX_GPUS = 256, ADDRESS_BYTES = 32 };

/* From hsa.h and hsa_ext_amd.h. */
enum { AGENT_NAME = 0, AGENT_TYPE = 17, AGENT_NODE = 0xa004, AGENT_PCI_ID = 0xa006, AGENT_PCI_DOMAIN = 0xa00f };
enum { AGENT_IS_GPU = 1, AGENT_NAME_BYTES = 64 };
enum { POINTER_UNKNOWN, POINTER_ALLOCATED, POINTER_LOCKED };

typedef struct {
  uint32_t size, type;
  uint64_t device_address, host_address, bytes, unused, owner;
} PointerInfo;

typedef struct {
  uint64_t agent;
  uint32_t node;
  /* Zero if it is hidden from HIP, or cannot be told from another. */
  uint16_t device;
  char architecture[AGENT_NAME_BYTES];
  char pci_address[ADDRESS_BYTES];
} Gpu;

static Gpu gpus[MAX_GPUS];
static size_t gpu_count;

static int add_agent(uint64_t agent, void* unused) {
  uint32_t type, id, domain;
  int (*agent_info)(uint64_t, int, void*) = hip->hsa_agent_info;
  Gpu gpu = {.agent = agent};
  if (gpu_count == MAX_GPUS || agent_info(agent, AGENT_TYPE, &type) || type != AGENT_IS_GPU ||
      agent_info(agent, AGENT_NODE, &gpu.node) || agent_info(agent, AGENT_NAME, gpu.architecture) ||
      agent_info(agent, AGENT_PCI_ID, &id) || agent_info(agent, AGENT_PCI_DOMAIN, &domain)) {
    return 0;
  }
  snprintf(gpu.pci_address, ADDRESS_BYTES, "%04x:%02x:%02x.%01x", domain, id >> 8 & 0xff, id >> 3 & 0x1f, id & 7);
  gpus[gpu_count++] = gpu;
  return 0;
}

static Gpu* only_gpu_at(const char* pci_address) {
  Gpu* found = NULL;
  for (Gpu* gpu = gpus; gpu < gpus + gpu_count; gpu++) {
    if (strcmp(gpu->pci_address, pci_address) != 0) continue;
    if (found) return NULL;
    found = gpu;
  }
  return found;
}

void hip_agents_find(void) {
  int count;
  if (gpu_count || !hip->hsa_visit_agents || !hip->hsa_agent_info || !hip->devices.pci_address ||
      hip->devices.count(&count))
    return;
  hip->hsa_visit_agents(add_agent, NULL);
  /* HIP_VISIBLE_DEVICES may hide GPUs and change their order. */
  for (int ordinal = 0; ordinal < count; ordinal++) {
    char address[ADDRESS_BYTES];
    Gpu* gpu = hip->devices.pci_address(address, sizeof address, ordinal) ? NULL : only_gpu_at(address);
    if (gpu) gpu->device = (uint16_t)(ordinal + 1);
  }
}

uint16_t hip_device_of_node(uint32_t node) {
  for (const Gpu* gpu = gpus; gpu < gpus + gpu_count; gpu++) {
    if (gpu->node == node) return gpu->device;
  }
  return 0;
}

static uint64_t device_attribute(int attribute, int ordinal) {
  int value;
  return hip->device_attribute(&value, attribute, ordinal) || value < 0 ? 0 : (uint64_t)value;
}

void hip_device_details(DeviceDetails* details, int ordinal) {
  for (const Gpu* gpu = gpus; gpu < gpus + gpu_count; gpu++) {
    if (gpu->device != ordinal + 1) continue;
    snprintf(details->architecture, sizeof details->architecture, "%.*s", AGENT_NAME_BYTES - 1, gpu->architecture);
  }
  details->compute_units = device_attribute(HIP_DEVICE_UNITS, ordinal);
  details->warp_size = device_attribute(HIP_DEVICE_WARP_SIZE, ordinal);
  details->threads_per_unit = device_attribute(HIP_DEVICE_THREADS_PER_UNIT, ordinal);
}

Memory hip_memory_at(uint64_t address) {
  PointerInfo info = {.size = sizeof info};
  if (!gpu_count || !hip->hsa_pointer_info || hip->hsa_pointer_info(address, &info, NULL, NULL, NULL))
    return (Memory){0};
  /* ROCr does not know managed or mapped memory, and HIP locks pageable memory for a copy. Only the map can tell. */
  const bool is_pageable = memory_map_is_complete();
  if (info.type == POINTER_UNKNOWN) return (Memory){.kind = is_pageable ? MEMORY_PAGEABLE : MEMORY_UNKNOWN};
  if (info.type == POINTER_LOCKED) {
    const bool is_host_address = address - info.host_address < info.bytes;
    return (Memory){.kind = !is_host_address ? MEMORY_PINNED : is_pageable ? MEMORY_PAGEABLE : MEMORY_HOST};
  }
  for (const Gpu* gpu = gpus; gpu < gpus + gpu_count; gpu++) {
    if (gpu->agent == info.owner) return (Memory){MEMORY_DEVICE, gpu->device};
  }
  return (Memory){.kind = info.type == POINTER_ALLOCATED ? MEMORY_PINNED : MEMORY_DEVICE};
}

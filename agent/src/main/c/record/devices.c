#include "record/devices.h"

#include <stdio.h>

#include "store/definitions.h"
#include "store/format.h"

enum { MAX_DEVICES = 256 };

static void describe(const char* runtime_name, const DeviceQueries* queries, ArchitectureQuery* ask_architecture,
                     int device, int count) {
  char ordinal[16], name[256] = "", architecture[64] = "", address[32] = "", memory[24],
                    peers[MAX_DEVICES * 4 + 1] = "";
  size_t bytes = 0;
  queries->name(name, sizeof name - 1, device);
  ask_architecture(architecture, sizeof architecture, device);
  queries->pci_address(address, sizeof address - 1, device);
  queries->memory(&bytes, device);
  snprintf(ordinal, sizeof ordinal, "%d", device);
  snprintf(memory, sizeof memory, "%zu", bytes);
  char* end = peers;
  for (int peer = 0, can; peer < count; peer++) {
    if (peer != device && queries->can_access_peer(&can, device, peer) == 0 && can) {
      end += sprintf(end, end == peers ? "%d" : ",%d", peer);
    }
  }
  define_properties(DEFINITION_DEVICE, "runtime", runtime_name, "ordinal", ordinal, "name", name, "pciAddress", address,
                    "memoryBytes", memory, "peers", peers, *architecture ? "architecture" : NULL, architecture, NULL);
}

void devices_describe(const char* runtime_name, const DeviceQueries* queries, ArchitectureQuery* ask_architecture) {
  int count;
  if (!queries->count || !queries->name || !queries->pci_address || !queries->memory || !queries->can_access_peer ||
      queries->count(&count) != 0) {
    return;
  }
  if (count > MAX_DEVICES) count = MAX_DEVICES;
  for (int device = 0; device < count; device++) describe(runtime_name, queries, ask_architecture, device, count);
}

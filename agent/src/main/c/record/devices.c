#include "record/devices.h"

#include <inttypes.h>
#include <stdio.h>

#include "store/definitions.h"
#include "store/format.h"

enum { MAX_DEVICES = 256 };

typedef struct {
  char text[LAYOUT_MAX_TEXT_BYTES];
  size_t length;
} Properties;

static void add_text(Properties* properties, const char* key, const char* value) {
  char* end = stpcpy(properties->text + properties->length, key) + 1;
  properties->length = (size_t)(stpcpy(end, value) + 1 - properties->text);
}

static void add_number(Properties* properties, const char* key, uint64_t value) {
  char text[24];
  snprintf(text, sizeof text, "%" PRIu64, value);
  add_text(properties, key, text);
}

static void add_details(Properties* properties, const DeviceDetails* details) {
  if (*details->architecture) add_text(properties, "architecture", details->architecture);
  if (*details->uuid) add_text(properties, "uuid", details->uuid);
  if (details->compute_units) add_number(properties, "computeUnits", details->compute_units);
  if (details->warp_size) add_number(properties, "warpSize", details->warp_size);
  if (details->threads_per_unit) add_number(properties, "threadsPerUnit", details->threads_per_unit);
  if (details->dram_bytes_per_second) add_number(properties, "dramBytesPerSecond", details->dram_bytes_per_second);
}

static void describe(const char* runtime_name, const DeviceQueries* queries, DetailsQuery* ask_details, int device,
                     int count) {
  char name[256] = "", address[32] = "", peers[MAX_DEVICES * 4 + 1] = "";
  size_t bytes = 0;
  DeviceDetails details = {0};
  queries->name(name, sizeof name - 1, device);
  queries->pci_address(address, sizeof address - 1, device);
  queries->memory(&bytes, device);
  ask_details(&details, device);
  char* end = peers;
  for (int peer = 0, can; peer < count; peer++) {
    if (peer != device && queries->can_access_peer(&can, device, peer) == 0 && can) {
      end += sprintf(end, end == peers ? "%d" : ",%d", peer);
    }
  }
  Properties properties = {0};
  add_text(&properties, "runtime", runtime_name);
  add_number(&properties, "ordinal", (uint64_t)device);
  add_text(&properties, "name", name);
  add_text(&properties, "pciAddress", address);
  add_number(&properties, "memoryBytes", bytes);
  add_text(&properties, "peers", peers);
  add_details(&properties, &details);
  define(DEFINITION_DEVICE, 0, 0, properties.text, properties.length);
}

void devices_describe(const char* runtime_name, const DeviceQueries* queries, DetailsQuery* ask_details) {
  int count;
  if (!queries->count || !queries->name || !queries->pci_address || !queries->memory || !queries->can_access_peer ||
      queries->count(&count) != 0) {
    return;
  }
  if (count > MAX_DEVICES) count = MAX_DEVICES;
  for (int device = 0; device < count; device++) describe(runtime_name, queries, ask_details, device, count);
}

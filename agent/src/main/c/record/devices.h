/* Puts a runtime's devices in the trace. HIP and CUDA's driver have the same functions for it, under other names. */
#pragma once

typedef struct {
  int (*count)(int* count);
  int (*name)(char* name, int size, int device);
  int (*pci_address)(char* address, int size, int device);
  int (*memory)(size_t* bytes, int device);
  int (*can_access_peer)(int* can, int device, int peer);
} DeviceQueries;

/* What each vendor finds out in its own way. Whatever is left zero or empty is not known. */
typedef struct {
  char architecture[64], uuid[40];
  uint64_t compute_units, warp_size, threads_per_unit, dram_bytes_per_second;
} DeviceDetails;

typedef void DetailsQuery(DeviceDetails* details, int device);

/* Only once the application has initialised the runtime. None of the queries makes a context. */
void devices_describe(const char* runtime_name, const DeviceQueries* queries, DetailsQuery* ask_details);

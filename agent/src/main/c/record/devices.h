/* Puts a runtime's devices in the trace. HIP and CUDA's driver have the same functions for it, under other names. */
#pragma once

typedef struct {
  int (*count)(int* count);
  int (*name)(char* name, int size, int device);
  int (*pci_address)(char* address, int size, int device);
  int (*memory)(size_t* bytes, int device);
  int (*can_access_peer)(int* can, int device, int peer);
} DeviceQueries;

typedef void ArchitectureQuery(char* text, size_t size, int device);

/* Only once the application has initialised the runtime. None of the queries makes a context. */
void devices_describe(const char* runtime_name, const DeviceQueries* queries, ArchitectureQuery* ask_architecture);

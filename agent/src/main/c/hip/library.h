/* The copies of libamdhip64 that the probe has hooked. A process may hold the system's and one that it has bundled. */
#pragma once

#include "hip/api.h"
#include "hip/releases.h"
#include "record/devices.h"

enum { HIP_MAX_COPIES = 4 };

typedef enum { HIP_UNCHECKED, HIP_USABLE, HIP_UNUSABLE } HipUsability;

/* The library's thread-local storage, and the places in it of a thread's two errors. Before 6.4 they are one. */
typedef struct {
  size_t module, bytes;
  bool has_errors;
  size_t last_error_offset, call_error_offset;
} HipStorage;

/* A function that the release lacks is null. */
typedef struct {
  void (*register_tracer)(HipTracer tracer);
  const char* (*api_name)(uint32_t api);
  const char* (*kernel_name)(uint64_t function);
  const char* (*kernel_name_of_stub)(uint64_t stub, uint64_t stream);
  /* Not an API call: it leaves the last error alone. Returns -1 for a stream that does not exist. */
  int (*stream_device)(uint64_t stream);
  int (*version)(int* version);
  int (*set_device)(int device);
  int (*device_attribute)(int* value, int attribute, int device);
  int (*function_attribute)(int* value, int attribute, uint64_t function);
  int (*stub_attributes)(HipStubAttributes* attributes, uint64_t stub);
  int (*blocks_of_function)(int* blocks, uint64_t function, int threads, size_t dynamic_shared_bytes);
  int (*blocks_of_stub)(int* blocks, uint64_t stub, int threads, size_t dynamic_shared_bytes);
  int (*exchange_capture_mode)(int* mode);
  int (*is_capturing)(uint64_t stream, int* status);
  int (*capture_info)(uint64_t stream, int* status, uint64_t* id, uint64_t* graph, const uint64_t** last_nodes,
                      size_t* count);
  int (*stream_flags)(uint64_t stream, unsigned* flags);
  int (*query_stream)(uint64_t stream);
  int (*synchronize_stream)(uint64_t stream);
  int (*allocate_host)(void** memory, size_t bytes, unsigned flags);
  int (*free_host)(void* memory);
  int (*pointer_attributes)(HipPointerAttributes* attributes, uint64_t pointer);
  int (*graph_nodes)(uint64_t graph, uint64_t* nodes, size_t* count);
  int (*node_type)(uint64_t node, int* type);
  int (*node_dependencies)(uint64_t node, uint64_t* nodes, size_t* count);
  int (*node_dependents)(uint64_t node, uint64_t* nodes, size_t* count);
  int (*kernel_of_node)(uint64_t node, HipKernelParameters* kernel);
  int (*child_graph)(uint64_t node, uint64_t* graph);
  int (*print_graph)(uint64_t graph, const char* path, unsigned flags);
  int (*hsa_system_info)(int attribute, uint64_t* value);
  int (*hsa_visit_agents)(int (*visit)(uint64_t agent, void* data), void* data);
  int (*hsa_agent_info)(uint64_t agent, int attribute, void* value);
  int (*hsa_pointer_info)(uint64_t address, void* info, void* allocator, void* count, void* agents);
  DeviceQueries devices;

  /* The copies number their functions apart. This is added to make one numbering. */
  uint32_t first_api;
  const void* base;
  const char* path;
  bool is_simulated;
  HipStorage storage;
  /* Whether the probe's callback is in the copy's one tracer slot, as far as is known. */
  atomic_bool slot_is_ours;
  /* A flush leaves the other copies alone, where even a query could make HIP set up a device. */
  atomic_bool has_launched;
  _Atomic HipUsability usability;
  /* Known once the copy has been checked. */
  HipRelease release;
} HipLibrary;

extern HipLibrary hip_copies[HIP_MAX_COPIES];
extern _Atomic size_t hip_copy_count;

/* The copy that this thread is dealing with. */
extern __thread HipLibrary* hip __attribute__((tls_model("initial-exec")));

/* Adds the copy that a library is or imports. Returns null if it is known, or is one too many. One thread at a time. */
HipLibrary* hip_bind(void* library, const char* path);

/* The API id of an exported function, in the copies' one numbering, or zero if it is not HIP's or is not traced. */
uint32_t hip_api_at(void* function);

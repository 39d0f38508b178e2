/* The parts of libamdhip64 that the probe uses, declared here so that it builds with no SDK. */
#pragma once

#define HIP_TRACER_SYMBOL "hipRegisterTracerCallback"

enum { HIP_DOMAIN_OPS = 2, HIP_DOMAIN_API = 3 };
enum { HIP_OP_DISPATCH, HIP_OP_COPY, HIP_OP_BARRIER };

/* The type of the command that stands for a graph's ready-made packets. */
enum { HIP_COMMAND_GRAPH_PACKETS = 0x11f1 };

/* What the tracer callback returns. */
enum { HIP_TRACE = 0, HIP_DECLINE = -1 };

enum { HSA_TIMESTAMP = 2, HSA_TIMESTAMP_FREQUENCY = 3 };

/* Several times as many as any release has. */
enum { HIP_MAX_APIS = 2048 };

enum { HIP_MAX_DEVICES = 256 };

enum { HIP_ERROR_NOT_READY = 600 };

/* A capture's mode, and a stream's status. */
enum { HIP_CAPTURE_RELAXED = 2 };
enum { HIP_CAPTURE_ACTIVE = 1 };
enum { HIP_STREAM_NON_BLOCKING = 1 };

typedef int (*HipTracer)(uint32_t domain, uint32_t operation, void* data);

/* hipDeviceAttribute_t and hipFunction_attribute. */
enum { HIP_DEVICE_THREADS_PER_UNIT = 57, HIP_DEVICE_UNITS = 63, HIP_DEVICE_WARP_SIZE = 87 };
enum { HIP_FUNCTION_SHARED_BYTES = 1, HIP_FUNCTION_REGISTERS = 4 };

/* hipFuncAttributes. */
typedef struct {
  uint64_t unused_1[4];
  int registers, unused_2[2];
  size_t shared_bytes;
} HipStubAttributes;

enum { HIP_MEMORY_UNREGISTERED, HIP_MEMORY_HOST, HIP_MEMORY_DEVICE };

/* hipPointerAttribute_t. */
typedef struct {
  int type, device;
  uint64_t device_pointer, host_pointer;
  int is_managed;
  unsigned flags;
} HipPointerAttributes;

enum { HIP_NODE_KERNEL = 0, HIP_NODE_COPY = 1, HIP_NODE_FILL = 2, HIP_NODE_GRAPH = 4 };
enum { HIP_NODE_COPY_FROM_SYMBOL = 12, HIP_NODE_COPY_TO_SYMBOL = 13 };

/* hipGraphDebugDotFlags. HIP takes one at a time. */
enum { HIP_PRINT_COPIES = 1 << 3, HIP_PRINT_FILLS = 1 << 4 };

/* hipMemsetParams. */
typedef struct {
  uint64_t to;
  unsigned element_bytes;
  uint64_t height, pitch;
  unsigned value;
  uint64_t width;
} HipFillParameters;

/* hipKernelNodeParams. */
typedef struct {
  uint32_t block[3];
  uint64_t extra, function;
  uint32_t grid[3];
  uint64_t arguments;
  unsigned shared_bytes;
} HipKernelParameters;

/* How hipGraphNodeParams begins, for a node that holds a graph. */
typedef struct {
  int type, reserved[3];
  uint64_t child;
} HipNodeParameters;

/* hip_api_trace_data_t, for the releases that hip_release_of knows. HIP does not initialise it. */
typedef struct HipCallData HipCallData;
struct HipCallData {
  uint64_t correlation_id;
  uint64_t phase;
  char arguments[1496];
  uint64_t unused[3];
  void (*on_enter)(uint32_t api, HipCallData* data);
  void (*on_exit)(uint32_t api, HipCallData* data);
};

_Static_assert(offsetof(HipCallData, arguments) == 16 && offsetof(HipCallData, on_enter) == 1536, "HIP's layout");

/* activity_record_t. Its device is a driver's node. Its queue is no stream, and is not used. */
typedef struct {
  uint32_t domain, command, op;
  uint64_t correlation_id, begin_ns, end_ns;
  uint32_t node;
  uint64_t queue;
  union {
    uint64_t bytes;
    const char* kernel_name;
  };
} HipOp;

/* The parts of libamdhip64 that the probe uses, declared here so that it builds with no SDK. */
#pragma once

#include "devices.h"

enum { HIP_DOMAIN_OPS = 2, HIP_DOMAIN_API = 3 };
enum { HIP_OP_DISPATCH, HIP_OP_COPY, HIP_OP_BARRIER };

/* What the tracer callback returns. */
enum { HIP_TRACE = 0, HIP_DECLINE = -1 };

enum { HSA_TIMESTAMP = 2, HSA_TIMESTAMP_FREQUENCY = 3 };

/* Several times as many as any release has. */
enum { HIP_MAX_APIS = 2048 };

enum { HIP_ERROR_CAPTURE_INVALIDATED = 901 };

/* The stream handles up to this one stand for default streams. */
enum { HIP_STREAM_PER_THREAD = 2 };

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

/* activity_record_t. Its device is a driver's node and its queue is no stream, so neither is used. */
typedef struct {
  uint32_t domain, command, op;
  uint64_t correlation_id, begin_ns, end_ns, node, queue;
  union {
    uint64_t bytes;
    const char* kernel_name;
  };
} HipOp;

typedef struct {
  void (*register_tracer)(int (*tracer)(uint32_t domain, uint32_t operation, void* data));
  const char* (*api_name)(uint32_t api);
  const char* (*kernel_name)(uint64_t function);
  const char* (*kernel_name_of_stub)(uint64_t stub, uint64_t stream);
  /* Not an API call: it leaves the last error alone. Returns -1 for a stream that does not exist. */
  int (*stream_device)(uint64_t stream);
  int (*version)(int* version);
  int (*peek_error)(void);
  int (*take_call_error)(void);
  int (*set_device)(int device);
  int (*synchronize_device)(void);
  int (*is_capturing)(uint64_t stream, int* status);
  int (*exchange_capture_mode)(int* mode);
  int (*launch_host_function)(uint64_t stream, void (*function)(void*), void* data);
  int (*hsa_system_info)(int attribute, uint64_t* value);
  DeviceQueries devices;
} HipFunctions;

extern HipFunctions hip;

/* How a call's result can be read without changing what the application sees. */
typedef enum {
  RESULT_UNKNOWN,
  /* The last error is the last call's result. */
  RESULT_IS_LAST_ERROR,
  /* The last error is the last failure, and the last call's result has a slot of its own. */
  RESULT_HAS_OWN_SLOT,
} ResultSource;

typedef struct {
  bool supported;
  ResultSource results;
  /* A host function on the default stream would spoil an open capture. */
  bool default_stream_ends_captures;
} HipRelease;

/* `version` is hipRuntimeGetVersion's. `previews_7` says that a 6.4 was asked to behave like 7. */
HipRelease hip_release_of(int version, bool previews_7);

extern const char* const HIP_SIGNATURES[];

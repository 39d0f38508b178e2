/* The parts of CUPTI 12 and 13 that the probe uses, declared here so that it builds with no SDK. CuptiDeclarationsTest
 * holds them against NVIDIA's headers. */
#pragma once

enum { DOMAIN_DRIVER = 1, DOMAIN_RUNTIME = 2, DOMAIN_RESOURCE = 3 };
enum { SITE_ENTER, SITE_EXIT };
enum { RESOURCE_CONTEXT_ENDING = 2, RESOURCE_NODE_CREATED = 13, RESOURCE_NODE_CLONED = 20 };
enum {
  ACTIVITY_COPY = 1,
  ACTIVITY_FILL = 2,
  ACTIVITY_KERNEL = 10,
  ACTIVITY_CHILD_KERNEL = 18,
  ACTIVITY_PEER_COPY = 22,
  ACTIVITY_MIGRATION = 25
};
enum { ATTRIBUTE_ZEROED_BUFFERS = 5 };
enum { FLUSH_FINISHED, FLUSH_FORCED };
enum { HOST_PAGEABLE = 1, HOST_PINNED = 2 };
enum { COPY_TO_DEVICE = 1, COPY_FROM_DEVICE, COPY_TO_ARRAY, COPY_FROM_ARRAY, COPY_ON_HOST = 9 };
enum { ERROR_SECOND_SUBSCRIBER = 39 };

/* The driver's. */
enum {
  DEVICE_WARP_SIZE = 10,
  DEVICE_UNITS = 16,
  DEVICE_MEMORY_KHZ = 36,
  DEVICE_MEMORY_BITS = 37,
  DEVICE_THREADS_PER_UNIT = 39,
  DEVICE_MAJOR = 75,
  DEVICE_MINOR = 76,
  DEVICE_SHARED_BYTES_PER_UNIT = 81,
  DEVICE_REGISTERS_PER_UNIT = 82,
  DEVICE_BLOCKS_PER_UNIT = 106,
  DEVICE_RESERVED_SHARED_BYTES = 111
};
enum { CAPTURE_RELAXED = 2 };
enum { POINTER_MEMORY_TYPE = 2, POINTER_IS_MANAGED = 8, MEMORY_TYPE_HOST = 1 };

typedef struct {
  uint32_t site;
  const char* function_name;
  const void* arguments;
  const int* result;
  const char* kernel_name;
  void* context;
  uint32_t context_id;
  uint64_t* unused;
  uint32_t correlation_id;
} CuptiCall;

typedef struct {
  void *unused[2], *node, *original_node;
} CuptiGraph;

typedef struct {
  void *context, *unused;
  const CuptiGraph* graph;
} CuptiResource;

/* Each release adds members to the end of these records. */

typedef struct {
  uint32_t kind;
  uint16_t unused_1;
  uint16_t registers;
  uint32_t unused_2[2];
  uint64_t begin_ns, end_ns, unused_3;
  uint32_t device, unused_4[2];
  uint32_t grid[3], block[3];
  uint32_t static_shared_bytes, dynamic_shared_bytes, unused_5[2];
  uint32_t correlation_id;
  uint64_t unused_6;
  const char* name;
  uint64_t unused_7[4], graph_node_id;
} CuptiKernel;

/* A kernel that another kernel launched. It has the id of the call that launched the outermost. */
typedef struct {
  uint32_t kind;
  uint16_t unused_1;
  uint16_t registers;
  uint64_t begin_ns, end_ns;
  uint32_t device, unused_2[2];
  uint32_t grid[3], block[3];
  uint32_t static_shared_bytes, dynamic_shared_bytes, unused_3[2];
  uint32_t correlation_id;
  uint64_t unused_4[7];
  const char* name;
} CuptiChildKernel;

/* A copy, a peer copy or a fill. */
typedef struct {
  uint32_t kind;
  /* Not of a fill. */
  uint8_t copy_kind, from_memory, to_memory, unused_1;
  uint64_t bytes, begin_ns, end_ns;
  uint32_t device, unused_2[2];
  union {
    uint32_t correlation_id;
    struct {
      uint32_t from_device, unused_3, to_device, unused_4, correlation_id;
    } peer;
  };
  /* Only a peer copy is long enough to have the second. */
  uint64_t graph_node_id, peer_graph_node_id;
} CuptiTransfer;

enum { PAGES_TO_DEVICE = 1, PAGES_TO_HOST, PAGE_FAULT_ON_HOST, PAGE_FAULTS_ON_DEVICE, PAGES_BETWEEN_DEVICES = 8 };
enum { PAGES_OF_ALL_DEVICES = 2 };

typedef struct {
  uint32_t scope, event, device, enable;
} CuptiMigrationSetting;

typedef struct {
  uint32_t kind, event;
  /* Bytes that were moved, or a device's faults. */
  uint64_t amount;
  uint64_t begin_ns, end_ns, unused;
  uint32_t from_device, to_device;
} CuptiMigration;

typedef void CuptiCallback(void* unused, uint32_t domain, uint32_t id, const void* data);
typedef void CuptiBufferRequest(uint8_t** buffer, size_t* size, size_t* max_records);
typedef void CuptiBufferReturn(void* context, uint32_t stream, uint8_t* buffer, size_t size, size_t used_bytes);

/* Each returns zero for success. */
typedef struct {
  int (*version)(uint32_t* version);
  int (*result_name)(int result, const char** name);
  int (*subscribe)(void** subscriber, CuptiCallback* callback, void* unused);
  int (*enable_callback)(uint32_t on, void* subscriber, uint32_t domain, uint32_t id);
  int (*callback_name)(uint32_t domain, uint32_t id, const char** name);
  int (*device_of)(void* context, uint32_t* device);
  int (*node_id)(void* node, uint64_t* id);
  int (*read_clock)(uint64_t* time_ns);
  int (*set_clock)(uint64_t (*clock)(void));
  int (*set_attribute)(uint32_t attribute, size_t* size, void* value);
  int (*register_buffers)(CuptiBufferRequest* request, CuptiBufferReturn* give_back);
  int (*configure_migrations)(CuptiMigrationSetting* wanted, uint32_t count);
  int (*enable_activity)(uint32_t kind);
  int (*disable_activity)(uint32_t kind);
  int (*next_record)(uint8_t* buffer, size_t used_bytes, const void** record);
  int (*dropped_records)(void* context, uint32_t stream, size_t* count);
  int (*flush)(uint32_t how);
} CuptiFunctions;

enum { SAMPLING_STALL_REASONS = 2, SAMPLING_MODE = 5, SAMPLING_BUFFER = 8 };
enum { SAMPLING_ONE_KERNEL_AT_A_TIME = 2 };
enum { STALL_NAME_BYTES = 128 };

typedef struct {
  uint32_t reason, count;
} CuptiStall;

typedef struct {
  size_t size;
  uint64_t unused_1, offset, unused_2;
  char* kernel_name;
  size_t stall_count;
  CuptiStall* stalls;
  /* From CUPTI 12.4. Before that the structure ends here. */
  uint32_t correlation_id;
} CuptiInstruction;

typedef struct {
  size_t size, capacity;
  uint64_t unused_1, dropped;
  size_t count, remaining;
  uint64_t unused_2;
  CuptiInstruction* instructions;
  uint64_t unused_3;
  uint8_t unused_4;
} CuptiSamples;

typedef struct {
  uint32_t type, status;
  uint64_t values[3];
} CuptiSamplingAttribute;

/* The parameter of every PC sampling function. Each has its own number of values, and `size` says how many. */
typedef struct {
  size_t size;
  void* unused;
  void* context;
  uint64_t values[3];
} CuptiSamplingRequest;

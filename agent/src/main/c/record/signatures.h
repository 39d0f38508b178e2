/* What is known of an API function, parsed from the line that the trace keeps. The Java class Signature describes the
 * syntax. */
#pragma once

#include "record/memory_map.h"
#include "store/format.h"

typedef enum {
  CATEGORY_OTHER,
  CATEGORY_QUERY,
  CATEGORY_POLL,
  CATEGORY_LAST_ERROR,
  CATEGORY_ALLOCATE,
  CATEGORY_FREE,
  CATEGORY_ALLOCATE_HOST,
  CATEGORY_FREE_HOST,
  CATEGORY_COPY,
  CATEGORY_FILL,
  CATEGORY_LAUNCH,
  CATEGORY_GRAPH_LAUNCH,
  CATEGORY_SYNC,
  CATEGORY_MODULE_LOAD,
  CATEGORY_MODULE_UNLOAD,
  CATEGORY_STREAM_CREATE,
  CATEGORY_STREAM_DESTROY,
  CATEGORY_EVENT_CREATE,
  CATEGORY_EVENT_DESTROY,
  CATEGORY_CAPTURE_BEGIN,
  CATEGORY_CAPTURE_END,
  CATEGORY_PROFILER_START,
  CATEGORY_PROFILER_STOP,
  CATEGORY_RESET,
} Category;

typedef enum {
  TYPE_PTR,
  TYPE_U64,
  TYPE_U32,
  TYPE_I32,
  TYPE_U16,
  TYPE_U8,
  TYPE_F32,
  TYPE_TEXT,
  TYPE_HANDLE,
  TYPE_STREAM,
  TYPE_TO,
  TYPE_FROM,
  TYPE_SIZE,
  TYPE_KIND,
  TYPE_FUNCTION,
  TYPE_SYMBOL,
  TYPE_GRID,
  TYPE_THREADS,
  TYPE_BLOCK,
  TYPE_SHARED32,
  TYPE_SHARED64,
  TYPE_ARRAY,
  TYPE_TO_TYPE,
  TYPE_FROM_TYPE,
} ParameterType;

enum { TYPE_COUNT = TYPE_FROM_TYPE + 1 };

typedef struct {
  uint16_t offset;
  uint8_t size;
  uint8_t type;
  bool returned;
  bool indirect;
  /* The size, if the value is a number that lies right in the arguments; else zero. */
  uint8_t plain_size;
} Parameter;

typedef struct {
  /* Zero if the trace could not define it. */
  uint32_t id;
  Category category;
  uint8_t direction;
  uint8_t element_bytes;
  /* By the domain and API filters. */
  bool selected;
  /* The probe needs to see these calls while paused too. */
  bool tracked;
  /* Its record names the device that it acts on. */
  bool has_device;
  /* It asks the GPU for a kernel, a copy or a fill; and of those, for kernels. */
  bool gives_work, runs_kernels;
  /* It may return before its work is done. */
  bool is_async;
  /* What it allocates moves between the host and the devices; or may lie on another device than the call's. */
  bool is_managed, is_on_any_device;
  /* A bit for each parameter that is returned. */
  uint32_t outputs;
  /* The field of the first parameter of each type, or zero. */
  uint8_t field_of[TYPE_COUNT];
  uint8_t parameter_count;
  Parameter parameters[LAYOUT_MAX_FIELDS - FIELD_CALL_ARGUMENTS];
  MemoryQuery* ask_memory;
} Signature;

/* HIP's argument structures follow each output pointer with room for its value; CUPTI's do not. */
typedef enum { PLAIN_ARGUMENTS, ARGUMENTS_WITH_VALUES } ArgumentLayout;

/* One runtime's functions. */
typedef struct {
  /* The word that its signatures carry. */
  const char* runtime;
  ArgumentLayout layout;
  /* They end with NULL. */
  const char* const* lines;
  MemoryQuery* ask_memory;
} FunctionTable;

/* Builds the signature from the table's line for `name`, or else as a function of which only the name is known. Returns
 * null if memory has run out. A name may end in "@" and a release, and a line for that very release then comes first.
 */
Signature* signature_create(const char* name, const FunctionTable* table);

/* What the table says of the function, with no id. Puts nothing in the trace. */
Signature signature_peek(const char* name, const FunctionTable* table);

/* These copy from the runtime's structure into a record's fields. The first clears the outputs. */
void signature_read_inputs(const Signature* signature, const void* arguments, uint64_t* fields);
void signature_read_outputs(const Signature* signature, const void* arguments, uint64_t* fields);

/* The first argument of a type, or zero. */
static inline uint64_t argument(const Signature* signature, const uint64_t* fields, ParameterType type) {
  return signature->field_of[type] ? fields[signature->field_of[type]] : 0;
}

/* The size of an allocation, a copy or a fill, or zero if it is not known. */
uint64_t signature_bytes(const Signature* signature, const uint64_t* fields);

/* Whether one of its sizes is zero. */
bool signature_is_empty(const Signature* signature, const uint64_t* fields);

/* The parameters of CUPTI's PM sampling, from 12.6 on. Each begins with its size, by which CUPTI knows the release that
 * it is of. CuptiDeclarationsTest holds them against NVIDIA's headers. */
#pragma once

enum { PROFILER_SAMPLES = 1, TRIGGER_BY_CYCLES = 0, TRIGGER_BY_TIME = 1, DECODED_UNTIL_FULL = 1 };
enum { ERROR_NO_PRIVILEGE = 35 };

typedef struct {
  size_t size;
  void* unused;
} CuptiRequest;

typedef struct {
  CuptiRequest head;
  size_t device;
  const char* chip;
} CuptiChipName;

typedef struct {
  CuptiRequest head;
  size_t device, bytes;
  uint8_t* image;
} CuptiAvailability;

typedef struct {
  CuptiRequest head;
  uint32_t profiler;
  const char* chip;
  const uint8_t* availability;
  void* evaluator;
} CuptiNewEvaluator;

typedef struct {
  CuptiRequest head;
  void* evaluator;
} CuptiEvaluator;

typedef struct {
  CuptiRequest head;
  void* evaluator;
  const char* const* names;
  size_t count;
} CuptiAddMetrics;

typedef struct {
  CuptiRequest head;
  void* evaluator;
  size_t bytes;
} CuptiConfigurationSize;

typedef struct {
  CuptiRequest head;
  size_t device;
  void* sampler;
} CuptiNewSampler;

typedef struct {
  CuptiRequest head;
  void* sampler;
} CuptiSampler;

/* An image for the evaluator or the sampler to fill. */
typedef struct {
  CuptiRequest head;
  void* owner;
  size_t bytes;
  uint8_t* image;
} CuptiImage;

typedef struct {
  CuptiRequest head;
  void* sampler;
  size_t bytes;
  const uint8_t* image;
  size_t buffer_bytes;
  uint64_t interval_ns;
  uint32_t trigger, keeps_latest;
} CuptiConfigure;

typedef struct {
  CuptiRequest head;
  void* sampler;
  const char* const* names;
  size_t count;
  uint32_t max_samples;
  size_t bytes;
} CuptiDataSize;

typedef struct {
  CuptiRequest head;
  void* sampler;
  uint8_t* image;
  size_t bytes;
  uint32_t stop_reason;
  uint8_t overflowed;
} CuptiDecode;

typedef struct {
  CuptiRequest head;
  const uint8_t* image;
  size_t bytes, unused[2], completed;
} CuptiSampleCount;

typedef struct {
  CuptiRequest head;
  void* sampler;
  const uint8_t* image;
  size_t bytes, index;
  uint64_t begin_ns, end_ns;
} CuptiSampleTimes;

typedef struct {
  CuptiRequest head;
  void* evaluator;
  const uint8_t* image;
  size_t bytes, index;
  const char* const* names;
  size_t count;
  double* values;
} CuptiEvaluate;

/* CUPTI counts no padding at the end. */
#define REQUEST_UP_TO(Type, last) \
  { .size = offsetof(Type, last) + sizeof(((Type*)0)->last) }

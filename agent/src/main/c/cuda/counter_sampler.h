/* One device's PM sampling, in which the GPU reads its own counters at an interval while kernels run as ever. One
 * thread at a time. */
#pragma once

#include "store/format.h"

/* A value for each CounterUnit, in percent, and then the bytes that were read and written over PCIe. */
enum { METRIC_PCIE_READ = UNIT_DRAM_WRITE + 1, METRIC_PCIE_WRITE, METRIC_COUNT };

enum { COUNTER_INTERVAL_NS = 200000 };

typedef struct {
  void *evaluator, *sampler;
  const char* metrics[METRIC_COUNT];
  uint8_t* data;
  size_t data_bytes;
} CounterSampler;

typedef struct {
  /* On CUPTI's clock. */
  uint64_t begin_ns, end_ns;
  double values[METRIC_COUNT];
} CounterReading;

/* Returns false if this CUPTI has no PM sampling. */
bool counter_sampler_bind(void* library);
bool counter_sampler_is_bound(void);

/* These return CUPTI's result. Opening takes about half a second. */
int counter_sampler_open(CounterSampler* sampler, size_t device);
int counter_sampler_switch(const CounterSampler* sampler, bool on);

/* Hands over what the GPU has sampled since the last call. Fails if the GPU's buffer has overflowed. */
int counter_sampler_read(const CounterSampler* sampler, void (*take)(const CounterReading* reading, void* context),
                         void* context);

#include "cuda/counter_sampler.h"

#include <dlfcn.h>

#include "cuda/counters_api.h"
#include "store/format.h"

enum { BUFFER_BYTES = 8 << 20, SAMPLES_AT_ONCE = 300, OUT_OF_MEMORY = 8 };

#define PERCENT ".avg.pct_of_peak_sustained_elapsed"

/* They fit one pass, as sampling needs. Some chips have a metric under the second name. */
static const char* const METRICS[METRIC_COUNT][2] = {
    [UNIT_SMS] = {"sm__cycles_active" PERCENT},
    [UNIT_WARPS] = {"tpc__warps_active_shader_cs_realtime" PERCENT, "tpc__warps_active_realtime" PERCENT},
    [UNIT_ISSUE] = {"sm__inst_executed_realtime" PERCENT},
    [UNIT_TENSOR] = {"sm__pipe_tensor_cycles_active_realtime" PERCENT},
    [UNIT_DRAM_READ] = {"dram__read_throughput" PERCENT, "dramc__read_throughput" PERCENT},
    [UNIT_DRAM_WRITE] = {"dram__write_throughput" PERCENT, "dramc__write_throughput" PERCENT},
    [METRIC_PCIE_READ] = {"pcie__read_bytes.sum"},
    [METRIC_PCIE_WRITE] = {"pcie__write_bytes.sum"},
};

static struct {
  int (*initialise)(CuptiRequest*);
  int (*chip_name)(CuptiChipName*);
  int (*availability)(CuptiAvailability*);
  int (*new_evaluator)(CuptiNewEvaluator*);
  int (*free_evaluator)(CuptiEvaluator*);
  int (*add_metrics)(CuptiAddMetrics*);
  int (*configuration_size)(CuptiConfigurationSize*);
  int (*configuration)(CuptiImage*);
  int (*evaluate)(CuptiEvaluate*);
  int (*enable)(CuptiNewSampler*);
  int (*disable)(CuptiSampler*);
  int (*configure)(CuptiConfigure*);
  int (*data_size)(CuptiDataSize*);
  int (*clear)(CuptiImage*);
  int (*start)(CuptiSampler*);
  int (*stop)(CuptiSampler*);
  int (*decode)(CuptiDecode*);
  int (*count)(CuptiSampleCount*);
  int (*times)(CuptiSampleTimes*);
} pm;

bool counter_sampler_bind(void* library) {
  pm.initialise = dlsym(library, "cuptiProfilerInitialize");
  pm.chip_name = dlsym(library, "cuptiDeviceGetChipName");
  pm.availability = dlsym(library, "cuptiPmSamplingGetCounterAvailability");
  pm.new_evaluator = dlsym(library, "cuptiProfilerHostInitialize");
  pm.free_evaluator = dlsym(library, "cuptiProfilerHostDeinitialize");
  pm.add_metrics = dlsym(library, "cuptiProfilerHostConfigAddMetrics");
  pm.configuration_size = dlsym(library, "cuptiProfilerHostGetConfigImageSize");
  pm.configuration = dlsym(library, "cuptiProfilerHostGetConfigImage");
  pm.evaluate = dlsym(library, "cuptiProfilerHostEvaluateToGpuValues");
  pm.enable = dlsym(library, "cuptiPmSamplingEnable");
  pm.disable = dlsym(library, "cuptiPmSamplingDisable");
  pm.configure = dlsym(library, "cuptiPmSamplingSetConfig");
  pm.data_size = dlsym(library, "cuptiPmSamplingGetCounterDataSize");
  pm.clear = dlsym(library, "cuptiPmSamplingCounterDataImageInitialize");
  pm.start = dlsym(library, "cuptiPmSamplingStart");
  pm.stop = dlsym(library, "cuptiPmSamplingStop");
  pm.decode = dlsym(library, "cuptiPmSamplingDecodeData");
  pm.count = dlsym(library, "cuptiPmSamplingGetCounterDataInfo");
  pm.times = dlsym(library, "cuptiPmSamplingCounterDataGetSampleInfo");
  return counter_sampler_is_bound();
}

bool counter_sampler_is_bound(void) { return pm.enable != NULL; }

static int describe_chip(size_t device, CuptiNewEvaluator* wanted) {
  CuptiChipName chip = {REQUEST_UP_TO(CuptiChipName, chip), .device = device};
  CuptiAvailability available = {REQUEST_UP_TO(CuptiAvailability, image), .device = device};
  int result = pm.initialise(&(CuptiRequest){.size = sizeof(CuptiRequest)});
  if (!result) result = pm.chip_name(&chip);
  if (!result) result = pm.availability(&available);
  /* An evaluator is kept for good, and with it the image, which CUPTI does not promise to have copied. */
  if (!result) result = (available.image = calloc(1, available.bytes)) ? pm.availability(&available) : OUT_OF_MEMORY;
  *wanted = (CuptiNewEvaluator){REQUEST_UP_TO(CuptiNewEvaluator, evaluator), .profiler = PROFILER_SAMPLES,
                                .chip = chip.chip, .availability = available.image};
  return result;
}

/* All in one call, since CUPTI gives each call's metrics a pass of their own. */
static int try_names(CounterSampler* sampler, CuptiNewEvaluator wanted, size_t warps_name, size_t dram_name) {
  for (size_t metric = 0; metric < METRIC_COUNT; metric++) {
    const bool is_dram = metric == UNIT_DRAM_READ || metric == UNIT_DRAM_WRITE;
    sampler->metrics[metric] = METRICS[metric][metric == UNIT_WARPS ? warps_name : is_dram ? dram_name : 0];
  }
  int result = pm.new_evaluator(&wanted);
  if (result) return result;
  sampler->evaluator = wanted.evaluator;
  result = pm.add_metrics(
      &(CuptiAddMetrics){REQUEST_UP_TO(CuptiAddMetrics, count), sampler->evaluator, sampler->metrics, METRIC_COUNT});
  if (result) pm.free_evaluator(&(CuptiEvaluator){REQUEST_UP_TO(CuptiEvaluator, evaluator), sampler->evaluator});
  return result;
}

static int create_evaluator(CounterSampler* sampler, size_t device) {
  CuptiNewEvaluator wanted;
  int result = describe_chip(device, &wanted);
  if (result) return result;
  for (size_t names = 0; names < 4; names++) {
    result = try_names(sampler, wanted, names % 2, names / 2);
    if (!result) break;
  }
  return result;
}

static int configure(const CounterSampler* sampler) {
  CuptiConfigurationSize size = {REQUEST_UP_TO(CuptiConfigurationSize, bytes), .evaluator = sampler->evaluator};
  int result = pm.configuration_size(&size);
  if (result) return result;
  uint8_t* image = calloc(1, size.bytes);
  if (!image) return OUT_OF_MEMORY;
  result = pm.configuration(&(CuptiImage){REQUEST_UP_TO(CuptiImage, image), sampler->evaluator, size.bytes, image});
  if (result) return result;
  CuptiConfigure wanted = {REQUEST_UP_TO(CuptiConfigure, keeps_latest),
                           sampler->sampler,
                           size.bytes,
                           image,
                           BUFFER_BYTES,
                           COUNTER_INTERVAL_NS,
                           TRIGGER_BY_TIME,
                           false};
  if (!pm.configure(&wanted)) return 0;
  /* Turing and the A100 count only cycles, of which there is about one in a nanosecond. */
  wanted.trigger = TRIGGER_BY_CYCLES;
  return pm.configure(&wanted);
}

static int clear_data(const CounterSampler* sampler) {
  return pm.clear(
      &(CuptiImage){REQUEST_UP_TO(CuptiImage, image), sampler->sampler, sampler->data_bytes, sampler->data});
}

static int create_data(CounterSampler* sampler) {
  CuptiDataSize size = {REQUEST_UP_TO(CuptiDataSize, bytes), sampler->sampler, sampler->metrics, METRIC_COUNT,
                        .max_samples = SAMPLES_AT_ONCE};
  const int result = pm.data_size(&size);
  if (result) return result;
  sampler->data_bytes = size.bytes;
  return (sampler->data = calloc(1, size.bytes)) ? clear_data(sampler) : OUT_OF_MEMORY;
}

int counter_sampler_open(CounterSampler* sampler, size_t device) {
  int result = create_evaluator(sampler, device);
  CuptiNewSampler created = {REQUEST_UP_TO(CuptiNewSampler, sampler), .device = device};
  if (!result) result = pm.enable(&created);
  if (result) return result;
  sampler->sampler = created.sampler;
  result = configure(sampler);
  if (!result) result = create_data(sampler);
  if (result) pm.disable(&(CuptiSampler){REQUEST_UP_TO(CuptiSampler, sampler), sampler->sampler});
  return result;
}

int counter_sampler_switch(const CounterSampler* sampler, bool on) {
  return (on ? pm.start : pm.stop)(&(CuptiSampler){REQUEST_UP_TO(CuptiSampler, sampler), sampler->sampler});
}

static int evaluate(const CounterSampler* sampler, size_t index, CounterReading* reading) {
  CuptiSampleTimes times = {REQUEST_UP_TO(CuptiSampleTimes, end_ns), sampler->sampler, sampler->data,
                            sampler->data_bytes, .index = index};
  const int result = pm.times(&times);
  if (result) return result;
  reading->begin_ns = times.begin_ns;
  reading->end_ns = times.end_ns;
  return pm.evaluate(&(CuptiEvaluate){REQUEST_UP_TO(CuptiEvaluate, values), sampler->evaluator, sampler->data,
                                      sampler->data_bytes, index, sampler->metrics, METRIC_COUNT, reading->values});
}

int counter_sampler_read(const CounterSampler* sampler, void (*take)(const CounterReading* reading, void* context),
                         void* context) {
  /* More than the buffer holds, so that a reader which is slower than the GPU still returns. */
  enum { MAX_BATCHES = 32 };
  for (int batch = 0; batch < MAX_BATCHES; batch++) {
    CuptiDecode decoded = {REQUEST_UP_TO(CuptiDecode, overflowed), sampler->sampler, sampler->data,
                           .bytes = sampler->data_bytes};
    CuptiSampleCount count = {REQUEST_UP_TO(CuptiSampleCount, completed), sampler->data, .bytes = sampler->data_bytes};
    int result = pm.decode(&decoded);
    if (!result) result = pm.count(&count);
    CounterReading reading;
    for (size_t i = 0; !result && i < count.completed; i++) {
      if (!evaluate(sampler, i, &reading)) take(&reading, context);
    }
    const int cleared = clear_data(sampler);
    if (!result) result = decoded.overflowed ? OUT_OF_MEMORY : cleared;
    if (result || decoded.stop_reason != DECODED_UNTIL_FULL) return result;
  }
  return 0;
}

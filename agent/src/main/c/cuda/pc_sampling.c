#include "cuda/pc_sampling.h"

#include <dlfcn.h>

#include "cuda/activity.h"
#include "cuda/cupti_api.h"
#include "cuda/cupti_library.h"
#include "record/carriers.h"
#include "record/launches.h"
#include "store/definitions.h"
#include "store/format.h"
#include "store/notices.h"
#include "store/rings.h"
#include "store/status.h"

enum { MAX_CONTEXTS = 64, MAX_REASONS = 256, INSTRUCTIONS_AT_ONCE = 1024 };

/* cuptiGetVersion's for 12.4. */
enum { FIRST_VERSION_WITH_IDS = 22 };

/* CUPTI's other counters count the same samples again. */
static const char REASON_PREFIX[] = "smsp__pcsamp_warps_issue_stalled_";
static const char REASON_SUBSET[] = "_not_issued";

typedef int SamplingFunction(CuptiSamplingRequest* request);

typedef struct {
  CuptiSamples samples;
  CuptiInstruction instructions[INSTRUCTIONS_AT_ONCE];
  CuptiStall stalls[];
} Batch;

typedef struct {
  void* context;
  /* CUPTI collects in the first, and hands over in the second. */
  Batch *collected, *fetched;
  size_t reason_count;
  uint32_t reasons[MAX_REASONS], reason_names[MAX_REASONS];
} Sampler;

static struct { SamplingFunction *enable, *disable, *count_reasons, *list_reasons, *configure, *fetch; } sampling;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Sampler samplers[MAX_CONTEXTS];
static atomic_bool usable;

static int ask(SamplingFunction* function, void* context, size_t value_count, const uint64_t* values) {
  CuptiSamplingRequest request = {.size = offsetof(CuptiSamplingRequest, values[value_count]), .context = context};
  if (value_count) memcpy(request.values, values, value_count * sizeof *values);
  return function(&request);
}

bool pc_sampling_open(void* library) {
  uint32_t version = 0;
  if (cupti.version(&version) || version < FIRST_VERSION_WITH_IDS) return false;
  sampling.enable = dlsym(library, "cuptiPCSamplingEnable");
  sampling.disable = dlsym(library, "cuptiPCSamplingDisable");
  sampling.count_reasons = dlsym(library, "cuptiPCSamplingGetNumStallReasons");
  sampling.list_reasons = dlsym(library, "cuptiPCSamplingGetStallReasons");
  sampling.configure = dlsym(library, "cuptiPCSamplingSetConfigurationAttribute");
  sampling.fetch = dlsym(library, "cuptiPCSamplingGetData");
  return usable = sampling.enable != NULL;
}

static Batch* create_batch(size_t reason_count) {
  Batch* batch = calloc(1, sizeof *batch + INSTRUCTIONS_AT_ONCE * reason_count * sizeof(CuptiStall));
  if (!batch) return NULL;
  batch->samples = (CuptiSamples){
      .size = sizeof(CuptiSamples), .capacity = INSTRUCTIONS_AT_ONCE, .instructions = batch->instructions};
  for (size_t i = 0; i < INSTRUCTIONS_AT_ONCE; i++) {
    batch->instructions[i] =
        (CuptiInstruction){.size = sizeof(CuptiInstruction), .stalls = &batch->stalls[i * reason_count]};
  }
  return batch;
}

static int choose_reasons(Sampler* sampler) {
  static char texts[MAX_REASONS][STALL_NAME_BYTES];
  char* names[MAX_REASONS];
  uint32_t indexes[MAX_REASONS];
  size_t count = 0;
  for (size_t i = 0; i < MAX_REASONS; i++) names[i] = texts[i];
  int result = ask(sampling.count_reasons, sampler->context, 1, (uint64_t[]){(uint64_t)&count});
  if (count > MAX_REASONS) count = MAX_REASONS;
  if (!result) {
    result = ask(sampling.list_reasons, sampler->context, 3, (uint64_t[]){count, (uint64_t)indexes, (uint64_t)names});
  }
  for (size_t i = 0; i < count && !result; i++) {
    if (strncmp(names[i], REASON_PREFIX, strlen(REASON_PREFIX)) != 0 || strstr(names[i], REASON_SUBSET)) continue;
    sampler->reasons[sampler->reason_count] = indexes[i];
    sampler->reason_names[sampler->reason_count++] = define_text(DEFINITION_NAME, names[i] + strlen(REASON_PREFIX));
  }
  return result;
}

static void write_instruction(const Sampler* sampler, const CuptiInstruction* instruction, uint32_t last_id) {
  Carrier* writer = carrier();
  const uint32_t id = instruction->correlation_id ? instruction->correlation_id : last_id;
  Origin origin;
  if (!writer || !launch_recall(cuda_launch_key(id), &origin)) return;
  uint64_t* fields = origin.fields;
  fields[FIELD_NAME] = define_text(DEFINITION_NAME, instruction->kernel_name);
  fields[FIELD_SAMPLE_OFFSET] = instruction->offset;
  for (const CuptiStall* stall = instruction->stalls; stall < instruction->stalls + instruction->stall_count; stall++) {
    for (size_t i = 0; i < sampler->reason_count; i++) {
      if (sampler->reasons[i] != stall->reason || !stall->count) continue;
      fields[FIELD_SAMPLE_STALL_REASON] = sampler->reason_names[i];
      fields[FIELD_SAMPLE_COUNT] = stall->count;
      launch_write(&writer->ring, cuda_launch_key(id), &origin, RECORD_PC_SAMPLE, FIELD_SAMPLE_COUNT + 1);
    }
  }
}

static void write_batch(const Sampler* sampler, const Batch* batch, uint32_t last_id) {
  for (size_t i = 0; i < batch->samples.count; i++) write_instruction(sampler, &batch->instructions[i], last_id);
  if (batch->samples.dropped) status_add(STATUS_LOST_BY_RUNTIME, batch->samples.dropped);
}

static void collect(const Sampler* sampler, uint32_t last_id) {
  const CuptiSamples* collected = &sampler->collected->samples;
  while (collected->count || collected->remaining) {
    CuptiSamples* fetched = &sampler->fetched->samples;
    if (ask(sampling.fetch, sampler->context, 1, (uint64_t[]){(uint64_t)fetched}) || !fetched->count) return;
    write_batch(sampler, sampler->fetched, last_id);
  }
}

static void release(Sampler* sampler) {
  free(sampler->collected);
  free(sampler->fetched);
  *sampler = (Sampler){0};
}

static int configure(Sampler* sampler) {
  enum { OUT_OF_MEMORY = 8 };
  const int result = choose_reasons(sampler);
  if (result) return result;
  sampler->collected = create_batch(sampler->reason_count);
  sampler->fetched = create_batch(sampler->reason_count);
  if (!sampler->collected || !sampler->fetched) return OUT_OF_MEMORY;
  CuptiSamplingAttribute attributes[] = {
      {.type = SAMPLING_STALL_REASONS, .values = {sampler->reason_count, (uint64_t)sampler->reasons}},
      {.type = SAMPLING_BUFFER, .values = {(uint64_t)&sampler->collected->samples}},
      {.type = SAMPLING_MODE, .values = {SAMPLING_ONE_KERNEL_AT_A_TIME}},
  };
  return ask(sampling.configure, sampler->context, 2, (uint64_t[]){COUNT_OF(attributes), (uint64_t)attributes});
}

static void start(Sampler* sampler, void* context) {
  sampler->context = context;
  int result = ask(sampling.enable, context, 0, NULL);
  if (!result && (result = configure(sampler))) ask(sampling.disable, context, 0, NULL);
  if (!result) return;
  release(sampler);
  usable = false;
  warn("pcSampling does not start (%s); it needs access to the GPU's performance counters. Everything else is traced.",
       cupti_error(result));
}

static Sampler* sampler_of(void* context) {
  for (size_t i = 0; i < MAX_CONTEXTS; i++) {
    if (samplers[i].context == context) return &samplers[i];
  }
  return NULL;
}

FEW_CALLS void pc_sampling_before_launch(void* context) {
  if (!context) return;
  pthread_mutex_lock(&lock);
  Sampler* unused = usable && !sampler_of(context) ? sampler_of(NULL) : NULL;
  if (unused) start(unused, context);
  pthread_mutex_unlock(&lock);
}

FEW_CALLS void pc_sampling_after_launch(void* context, uint32_t correlation_id) {
  pthread_mutex_lock(&lock);
  const Sampler* sampler = context ? sampler_of(context) : NULL;
  if (sampler) collect(sampler, correlation_id);
  pthread_mutex_unlock(&lock);
}

FEW_CALLS void pc_sampling_stop(void* context) {
  pthread_mutex_lock(&lock);
  for (Sampler* sampler = samplers; sampler < samplers + MAX_CONTEXTS; sampler++) {
    if (!sampler->context || (context && sampler->context != context)) continue;
    collect(sampler, 0);
    /* If this fails, CUPTI may still write to the batch. */
    if (ask(sampling.disable, sampler->context, 0, NULL)) continue;
    write_batch(sampler, sampler->collected, 0);
    release(sampler);
  }
  pthread_mutex_unlock(&lock);
}

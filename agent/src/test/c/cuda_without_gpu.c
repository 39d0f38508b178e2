/* Gives the Java tests the parts of the CUDA back end that need no GPU. */
#include <stdio.h>

#include "base/settings.h"
#include "cuda/activity.h"
#include "cuda/cupti_api.h"
#include "cuda/functions.h"
#include "record/call.h"
#include "record/launches.h"
#include "record/signatures.h"
#include "store/definitions.h"
#include "store/format.h"
#include "store/session.h"

/* Leaves a trace of the records that cupti_floor.c saved, as if each of CUPTI's ids had been a call. */
static int decode(const char* recording_path, const char* folder) {
  settings = (Settings){.buffer_chunks = 16};
  FILE* recording = fopen(recording_path, "r");
  if (!recording || session_open(folder)) return 1;
  define_properties(DEFINITION_PROCESS, "pid", "1", NULL);
  const Signature* signature = signature_create("cuGraphLaunch", &CUDA_FUNCTIONS);
  for (uint32_t id = 1; id < 1000; id++) {
    Call call = {.signature = signature, .fields = {[FIELD_BEGIN_NS] = 1, [FIELD_CORRELATION_ID] = id}};
    launch_open(&call, cuda_launch_key(id), true);
  }
  for (uint32_t sizes[2]; fread(sizes, sizeof sizes, 1, recording);) {
    CuptiKernel* record = malloc(sizes[0] + sizes[1]);
    if (!fread(record, sizes[0] + sizes[1], 1, recording)) return 1;
    if (record->kind == ACTIVITY_KERNEL) record->name = (char*)record + sizes[0];
    cupti_activity_write(record, 0, INT64_MAX);
    free(record);
  }
  return 0;
}

int main(int argc, char** argv) { return argc == 4 && strcmp(argv[1], "decode") == 0 ? decode(argv[2], argv[3]) : 2; }

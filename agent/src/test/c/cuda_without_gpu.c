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

/* For each callback's name on stdin, prints it, the function's name, and the offset and size of each parameter. */
static int print_layouts(void) {
  for (char callback[CUDA_NAME_BYTES], name[CUDA_NAME_BYTES]; scanf("%127s", callback) == 1; puts("")) {
    cuda_function_name(callback, name);
    const Signature* signature = signature_create(name, &CUDA_FUNCTIONS);
    printf("%s %s", callback, name);
    for (unsigned i = 0; i < signature->parameter_count; i++) {
      printf(" %d %d", signature->parameters[i].offset, signature->parameters[i].size);
    }
  }
  return 0;
}

static int print_lines(void) {
  for (const char* const* line = CUDA_FUNCTIONS.lines; *line; line++) puts(*line);
  return 0;
}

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

int main(int argc, char** argv) {
  if (argc == 4 && strcmp(argv[1], "decode") == 0) return decode(argv[2], argv[3]);
  if (argc == 2 && strcmp(argv[1], "layouts") == 0) return print_layouts();
  return argc == 2 && strcmp(argv[1], "lines") == 0 ? print_lines() : 2;
}

/* Shows the Java tests how the probe reads a runtime's functions. Usage: print_signatures hip|cuda lines|layouts */
#include <stdio.h>

#include "cuda/functions.h"
#include "hip/functions.h"
#include "record/signatures.h"

/* For each callback's name on stdin, prints it, the function's name, and the offset and size of each parameter. */
static void print_layouts(const FunctionTable* table) {
  for (char callback[CUDA_NAME_BYTES], name[CUDA_NAME_BYTES]; scanf("%127s", callback) == 1; puts("")) {
    strcpy(name, callback);
    if (table == &CUDA_FUNCTIONS) cuda_function_name(callback, name);
    const Signature* signature = signature_create(name, table);
    printf("%s %s", callback, name);
    for (unsigned i = 0; i < signature->parameter_count; i++) {
      printf(" %d %d", signature->parameters[i].offset, signature->parameters[i].size);
    }
  }
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const FunctionTable* table = strcmp(argv[1], HIP_FUNCTIONS.runtime) == 0 ? &HIP_FUNCTIONS : &CUDA_FUNCTIONS;
  if (strcmp(argv[2], "layouts") == 0) {
    print_layouts(table);
  } else {
    for (const char* const* line = table->lines; *line; line++) puts(*line);
  }
  return 0;
}

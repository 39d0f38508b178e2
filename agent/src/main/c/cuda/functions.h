/* What is known of CUDA's functions. */
#pragma once

#include "record/signatures.h"

extern const FunctionTable CUDA_FUNCTIONS;

enum { CUDA_NAME_BYTES = 128 };

/* Turns a callback's name into the function's, which has no mark of a runtime release or of per-thread streams. */
void cuda_function_name(const char* callback_name, char name[CUDA_NAME_BYTES]);

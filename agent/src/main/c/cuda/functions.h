/* What is known of CUDA's functions. */
#pragma once

#include "record/signatures.h"

extern const FunctionTable CUDA_FUNCTIONS;

enum { CUDA_NAME_BYTES = 128 };

/* Turns a callback's name into the function's, with the runtime release, if it has one, after an "@". Returns whether
 * it is the form of that function for which the null stream is the calling thread's own. */
bool cuda_function_name(const char* callback_name, char name[CUDA_NAME_BYTES]);

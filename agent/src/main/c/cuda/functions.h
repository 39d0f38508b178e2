/* What is known of CUDA's functions. */
#pragma once

#include "record/signatures.h"

extern const FunctionTable CUDA_FUNCTIONS;

enum { CUDA_NAME_BYTES = 128 };

/* Turns a callback's name into the function's, with the runtime release, if it has one, after an "@". Returns whether
 * it is the form of that function for which the null stream is the calling thread's own. */
bool cuda_function_name(const char* callback_name, char name[CUDA_NAME_BYTES]);

/* The compiler's and the runtime's plumbing, and the functions that return no status. */
bool cuda_is_plumbing(const char* name);

/* Whether the function only answers a question. A poll is no query: its calls show a thread waiting. */
bool cuda_is_query(const char* name, Category category);

/* What both generations of roctx share. Each library adds its own entry points and its own report_call. */
#pragma once

#include <stdint.h>

/* The values are those of roctracer's roctx_api_id_t. */
typedef enum { ROCTX_MARK, ROCTX_PUSH, ROCTX_POP, ROCTX_START, ROCTX_STOP } Operation;

/* Hidden, so that the two libraries keep apart when one process loads both. */
#pragma GCC visibility push(hidden)

void report_call(Operation operation, const char* message, uint64_t id);

/* Appends "thread id, function, text, id", separated by tabs, to the file that HSASIM_ROCTX_LOG names. */
void log_call(const char* function, const char* text, uint64_t id);

#pragma GCC visibility pop

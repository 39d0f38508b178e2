#define _GNU_SOURCE
#include "ranges.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static _Thread_local int open_ranges;
static atomic_uint_fast64_t last_range_id;

void log_call(const char* function, const char* text, uint64_t id) {
  const char* path = getenv("HSASIM_ROCTX_LOG");
  if (!path || !*path) return;
  char* line;
  const int length = asprintf(&line, "%d\t%s\t%s\t%" PRIu64 "\n", gettid(), function, text ? text : "", id);
  if (length < 0) return;
  /* One appending write keeps lines whole among threads and processes. */
  const int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
  if (file < 0 || write(file, line, length) != length) fprintf(stderr, "hsasim: cannot write %s: %m\n", path);
  if (file >= 0) close(file);
  free(line);
}

static void record(const char* function, Operation operation, const char* message, uint64_t id) {
  log_call(function, message, id);
  report_call(operation, message, id);
}

void roctxMarkA(const char* message) { record(__func__, ROCTX_MARK, message, 0); }

int roctxRangePushA(const char* message) {
  record(__func__, ROCTX_PUSH, message, 0);
  return open_ranges++;
}

int roctxRangePop(void) {
  record(__func__, ROCTX_POP, NULL, 0);
  return open_ranges ? --open_ranges : -1;
}

uint64_t roctxRangeStartA(const char* message) {
  const uint64_t id = ++last_range_id;
  record(__func__, ROCTX_START, message, id);
  return id;
}

void roctxRangeStop(uint64_t id) { record(__func__, ROCTX_STOP, NULL, id); }

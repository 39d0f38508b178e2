/* The trace folder's status and definitions files, and the options that hold for the whole process. */
#pragma once

typedef enum { STACKS_AUTO, STACKS_ALL, STACKS_OFF } Stacks;

/* Set once, before any callback can run. The Java class Probe fills it, in this order. */
typedef struct {
  uint64_t annotate_only;
  uint64_t stacks;
  uint64_t record_calls;
  uint64_t record_ops;
  uint64_t record_ranges;
  uint64_t wait_when_full;
  uint64_t buffer_chunks;
  uint64_t gc_pauses;
  uint64_t pc_sampling;
  /* Null unless the user named one. */
  const char* cupti_path;
} Settings;

extern Settings settings;

/* Returns zero or an errno. `api_patterns` are globs with spaces between; one that starts with ! excludes. */
int session_open(const char* folder, const char* api_patterns);

/* From a successful session_open until session_fail. */
bool session_is_open(void);

/* Ends tracing for good, and says why, once. */
void session_fail(const char* reason);

/* The same, for an errno from one of the trace's files. */
void session_fail_writing(int error);

/* Gives part of a file real blocks: a store to a hole in a mapped file on a full disk raises SIGBUS. Returns zero or an
 * errno. */
int take_blocks(int file, size_t offset, size_t length);

bool session_selects(const char* api_name);

void status_set(StatusWord word, uint64_t value);
void status_add(StatusWord word, uint64_t count);
uint64_t status_get(StatusWord word);
void* status_words(void);

/* Puts a sentence in the trace. */
__attribute__((format(printf, 1, 2))) void notice(const char* format, ...);

/* Puts a sentence in the trace and on stderr. */
__attribute__((format(printf, 1, 2))) void warn(const char* format, ...);

/* The options that hold for the whole process. */
#pragma once

typedef enum { STACKS_AUTO, STACKS_ALL, STACKS_OFF } Stacks;

/* Set once, before any callback can run. The Java class NativeProbe fills the numbers, in this order. */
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
  uint64_t samples;
  uint64_t counters;
  uint64_t sync_launches;
  /* Null unless the user named one. */
  const char* cupti_path;
} Settings;

extern Settings settings;

/* Takes globs with spaces between; one that starts with ! excludes. */
void settings_select_apis(const char* patterns);

typedef enum { SELECTION_LEFT_OUT, SELECTION_BY_DEFAULT, SELECTION_BY_NAME } Selection;

/* Whether the function's calls are written, and whether a glob asked for them. */
Selection settings_select(const char* api_name);

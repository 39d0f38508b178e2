/* How HIP's releases differ. */
#pragma once

/* How a call's result can be read without changing what the application sees. */
typedef enum {
  RESULT_UNKNOWN,
  /* The last error is the last call's result. */
  RESULT_IS_LAST_ERROR,
  /* The last error is the last failure, and the last call's result has a slot of its own. */
  RESULT_HAS_OWN_SLOT,
} ResultSource;

typedef struct {
  bool supported;
  ResultSource results;
  /* A host function on the default stream would spoil an open capture. */
  bool default_stream_ends_captures;
} HipRelease;

/* `version` is hipRuntimeGetVersion's. `previews_7` says that a 6.4 was asked to behave like 7. */
HipRelease hip_release_of(int version, bool previews_7);

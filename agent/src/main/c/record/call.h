/* One API call, while it is being followed. */
#pragma once

#include "record/signatures.h"
#include "store/contexts.h"
#include "store/format.h"

typedef enum { CALL_NONE, CALL_RUNNING, CALL_RETURNED } CallState;

/* A thread has one at most: what a runtime calls on its own behalf is not recorded. */
typedef struct {
  CallState state;
  const Signature* signature;
  /* It began inside a window. */
  bool traced;
  /* The key of its entry in the table of launches, or zero. */
  uint64_t launch_key;
  bool launch_is_awaited;
  /* The runtime has work of its to report. */
  bool expects_op;
  /* How many ops will follow the first. Set once the launch is open. */
  uint32_t further_ops;
  /* Only of a copy: whose memory it reads and writes, as FIELD_DEVICE has a device. */
  uint16_t from_device, to_device;
  /* The id of the stream that its work goes to. The back end sets it. */
  uint64_t stream;
  /* Held until a later call has another. */
  Context* context;
  uint64_t fields[LAYOUT_MAX_FIELDS];
} Call;

/* Whether the call is not known to have failed. */
static inline bool call_succeeded(const Call* call) { return !call->fields[FIELD_CALL_RESULT]; }

/* The HIP back end. hip.c hooks the runtime, hip_calls.c and hip_ops.c take its callbacks, hip_flush.c asks for ops. */
#pragma once

#include "hip_runtime.h"
#include "threads.h"

/* Known once hip_is_usable has returned true. */
extern HipRelease hip_release;

/* Whether calls can be traced. Called inside a callback, since asking for the version initialises HIP. */
bool hip_is_usable(void);

/* Whether the tracer slot is ours, as far as is known. */
bool hip_is_hooked(void);

/* The API id of an exported function, or zero if it is not HIP's or is not traced. */
uint32_t hip_api_at(void* function);

int hip_on_call(uint32_t api, HipCallData* data);

/* Java brackets its direct calls with these two, so that a record gets the very result that Java did. The second
 * returns true if a failed call never came to the hook, for hip_record_unseen to record. */
void hip_expect(uint32_t api);
bool hip_deliver(int result);
void hip_record_unseen(const Caller* caller, uint32_t api, int result);

int hip_on_op(uint32_t op, const HipOp* record);

/* Measures the clocks again, and notes whether ops may still come. */
void hip_ops_tick(void);

void hip_flush(void);

/* Keeps the JVM's signals from breaking HIP's first compilation. Called once HIP is initialised. */
void hip_compiler_warm_up(void);

/* Work on a stream cannot be flushed while the stream is capturing, so that is done just before. */
void hip_capture_begins(uint64_t stream);
void hip_capture_ended(void);

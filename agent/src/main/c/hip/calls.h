/* HIP's callback for API calls. */
#pragma once

#include "hip/api.h"
#include "record/threads.h"

int hip_on_call(uint32_t api, HipCallData* data);

/* The tracer slot has no getter, so this makes a call. Returns false if that succeeded and the callback did not come.
 */
bool hip_callback_comes(void);

/* The API id of an exported function, or zero if it is not HIP's or is not traced. */
uint32_t hip_api_at(void* function);

/* Java brackets its direct calls with these two, so that a record gets the very result that Java did. The second
 * returns true if a failed call never came to the hook, for hip_record_unseen to record. */
void hip_expect(uint32_t api);
bool hip_deliver(int result);
void hip_record_unseen(const Caller* caller, uint32_t api, int result);

/* HIP's callback for API calls. */
#pragma once

#include "hip/api.h"
#include "record/threads.h"

/* `first_api` is that of the copy that calls. */
int hip_on_call(uint32_t first_api, uint32_t operation, HipCallData* data);

/* The tracer slot has no getter, so this makes a call. Returns false if that succeeded and the callback did not come.
 */
bool hip_callback_comes(void);

/* Java gives the result of a direct call, so that a record gets the very result that Java did: to the first if the call
 * was followed, and else, if it failed, to the second. */
void hip_deliver(int result);
void hip_record_unseen(const Caller* caller, uint32_t api, int result);

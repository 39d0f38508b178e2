/* HIP's callback for API calls. */
#pragma once

#include "hip/api.h"
#include "record/threads.h"

/* `first_api` is that of the copy that calls. */
int hip_on_call(uint32_t first_api, uint32_t operation, HipCallData* data);

/* The tracer slot has no getter, so this makes a call. Returns false if that succeeded and the callback did not come.
 */
bool hip_callback_comes(void);

/* Java brackets its direct calls with these two, so that a record gets the very result that Java did. The second
 * returns true if a failed call never came to the hook, for hip_record_unseen to record. */
void hip_expect(uint32_t api);
bool hip_deliver(int result);
void hip_record_unseen(const Caller* caller, uint32_t api, int result);

/* Many of HIP's functions have a twin whose name ends in _spt, for which the default stream is the calling thread's
 * own. HIP reports a twin under the other's id and with the stream that was passed. All that differs is the place in
 * HIP that calls the probe. */
#pragma once

#include "hip/api.h"

/* For this thread's copy of HIP, before it is hooked. */
void hip_twins_bind(void* library);

/* Whether the call in whose on_enter this runs is a twin's. `api` is in the copies' one numbering, and `site` is
 * on_enter's return address. */
bool hip_is_twin(uint32_t api, uint64_t correlation_id, const void* site);

/* While this is set, the thread's callback must give its calls to hip_twins_accept, and do nothing else. */
extern __thread struct Search* hip_twin_search __attribute__((tls_model("initial-exec")));

int hip_twins_accept(HipCallData* data);

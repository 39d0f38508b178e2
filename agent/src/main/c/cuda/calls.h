/* CUPTI's callback for API calls. */
#pragma once

/* Takes CUPTI's one subscription, with only those callbacks on that a paused trace needs. Returns CUPTI's result. */
int cuda_subscribe(void* driver);

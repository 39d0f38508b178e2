/* The CUDA back end. cuda.c hooks the driver through the CUPTI that cupti_library.c finds, cuda_calls.c takes the
 * callbacks, cupti_activity.c the records of what the GPU did, and pc_sampling.c the samples. */
#pragma once

#include "cupti_api.h"
#include "launches.h"

extern CuptiFunctions cupti;

/* Loads CUPTI and fills `cupti`. Returns the library, or else says why not and returns null. */
void* cupti_load(int driver_version);

const char* cupti_error(int result);

/* CUDA's runtime opens the driver inside its first call, too late to be hooked. This opens the driver as soon as a
 * library with a runtime in it is loaded, and initialises nothing. */
void cuda_anticipate_driver(void);

static inline uint64_t cuda_launch_key(uint32_t correlation_id) { return LAUNCH_KEY_OF_OTHER_RUNTIME + correlation_id; }

extern const char* const CUDA_SIGNATURES[];

enum { CUDA_NAME_BYTES = 128 };

/* Turns a callback's name into the function's, which has no mark of a runtime release or of per-thread streams. */
void cuda_function_name(const char* callback_name, char name[CUDA_NAME_BYTES]);

/* Takes CUPTI's one subscription, with only those callbacks on that a paused trace needs. Returns CUPTI's result. */
int cuda_subscribe(void* driver);

/* Turns on what only a window needs, or as much of it off as is safe just now. Any thread may call. */
void cuda_start_recording(void);
void cuda_stop_recording(void);

/* Whether work with this id may have been launched outside a window. */
bool cuda_may_be_untraced(uint32_t correlation_id);

/* Returns CUPTI's result. */
int cupti_activity_open(void);

/* Returns whether ops will be reported from now on. They may be turned off only behind a closed cuda_gate. */
bool cupti_activity_switch(bool on);

/* Writes the op that one of CUPTI's records describes, if any. The offset brings its times to the trace's clock, on
 * which it had ended by `latest_ns`. */
void cupti_activity_write(const void* record, int64_t offset_ns, uint64_t latest_ns);

void cupti_activity_flush(uint32_t how);

/* These do nothing unless the first has succeeded. */
bool pc_sampling_open(void* library);
void pc_sampling_before_launch(void* context);
void pc_sampling_after_launch(void* context, uint32_t correlation_id);

/* Writes the last samples of a context, or with null of all, and stops sampling there until the next traced launch. */
void pc_sampling_stop(void* context);

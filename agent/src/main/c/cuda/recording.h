/* How far CUPTI's switches follow the trace's window. They lag behind it, since stopping is costly. */
#pragma once

typedef struct {
  /* Calls inside a window are followed. */
  atomic_bool is_on;
  atomic_bool reports_ops;
  /* No call has been followed since it came on. */
  atomic_bool just_started;
  _Atomic uint32_t last_untraced_id;
} CudaRecording;

extern CudaRecording cuda_recording;

/* Whether work with this id may have been launched outside a window. */
bool cuda_may_be_untraced(uint32_t correlation_id);

#include "cuda/recording.h"

CudaRecording cuda_recording;

bool cuda_may_be_untraced(uint32_t correlation_id) {
  return !cuda_recording.is_on || cuda_recording.just_started ||
         (int32_t)(correlation_id - cuda_recording.last_untraced_id) <= 0;
}

#include "cuda/switches.h"

#include "cuda/activity.h"
#include "cuda/callbacks.h"
#include "cuda/gate.h"
#include "cuda/pc_sampling.h"
#include "cuda/recording.h"
#include "cuda/threads.h"
#include "record/carriers.h"
#include "store/state.h"

static pthread_mutex_t switch_lock = PTHREAD_MUTEX_INITIALIZER;
static bool activity_on;

void cuda_start_recording(void) {
  pthread_mutex_lock(&switch_lock);
  if (!cuda_recording.is_on) {
    const bool outer = own_call_begin();
    callbacks_watch_all();
    cuda_recording.reports_ops = cupti_activity_switch(true);
    activity_on = true;
    cuda_recording.just_started = true;
    cuda_recording.is_on = true;
    own_call_end(outer);
  }
  pthread_mutex_unlock(&switch_lock);
}

FEW_CALLS void cuda_record_migrations(void) {
  static atomic_bool is_done;
  if (atomic_exchange(&is_done, true)) return;
  pthread_mutex_lock(&switch_lock);
  cupti_activity_add_migrations();
  pthread_mutex_unlock(&switch_lock);
}

static bool any_call_is_running(void) {
  /* Time for the marks and the gate's counts to arrive, which spares every call in a window a fence. */
  sleep_ms(1);
  for (const CudaThread* other = newest_cuda_thread; other; other = other->older) {
    if (other->awaits_return) return true;
  }
  return false;
}

void cuda_stop_recording(void) {
  pthread_mutex_lock(&switch_lock);
  if (activity_on && tracing == TRACING_OFF) {
    /* A call marks itself before it reads this, so either it is seen here or it does not begin. */
    cuda_recording.is_on = false;
    if (!any_call_is_running()) {
      pc_sampling_stop(NULL);
      if (cuda_gate_close()) {
        activity_on = cupti_activity_switch(false);
        cuda_gate_open();
      }
    }
  }
  pthread_mutex_unlock(&switch_lock);
}

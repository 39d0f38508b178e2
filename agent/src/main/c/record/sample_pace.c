#include "record/sample_pace.h"

#include <sys/param.h>

enum {
  /* The mean cost is that of about this many rounds. */
  SMOOTHING = 32,
  /* A thread that has left the GPU alone gets about this many samples in the time that it has done so. */
  SAMPLES_PER_SILENCE = 64,
};

static const uint64_t AWAKE_NS = 2 * NS_PER_S, MAX_REST_NS = 60 * NS_PER_S;

uint64_t pace_next_wait_ns(Pace* pace, uint64_t cost_ns) {
  const uint64_t excess_ns = cost_ns - MIN(cost_ns, pace->interval_ns / SAMPLING_SHARE);
  const uint64_t forgiven_ns = MIN(excess_ns, pace->allowance_ns);
  pace->allowance_ns -= forgiven_ns;
  pace->mean_cost_ns = (pace->mean_cost_ns * (SMOOTHING - 1) + cost_ns - forgiven_ns) / SMOOTHING;
  const uint64_t mean_ns = MAX(pace->interval_ns, pace->mean_cost_ns * SAMPLING_SHARE);
  pace->random = hash_mix(pace->random + 1, 0);
  return mean_ns - mean_ns / 4 + pace->random % (mean_ns / 2 + 1);
}

uint64_t pace_rest_ns(uint64_t since_call_ns) {
  return MIN((since_call_ns - MIN(since_call_ns, AWAKE_NS)) / SAMPLES_PER_SILENCE, MAX_REST_NS);
}

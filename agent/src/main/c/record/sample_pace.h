/* How often threads are sampled: as often as the budget allows, and ever more rarely once they leave the GPU alone. */
#pragma once

/* Sampling takes one part in this many of the time, counting its own CPU time and what it holds up the application. */
enum { SAMPLING_SHARE = 200 };

typedef struct {
  /* The shortest mean time from one round to the next. */
  uint64_t interval_ns;
  /* What may be spent beyond the share, once, so that a short run has enough samples. */
  uint64_t allowance_ns;
  uint64_t mean_cost_ns;
  uint64_t random;
} Pace;

/* Returns how long to wait after a round that cost this much. The wait varies, so that it cannot fall in step with the
 * application, and hardly depends on this one round, whose cost says something about where the threads were. */
uint64_t pace_next_wait_ns(Pace* pace, uint64_t cost_ns);

/* How long a thread is left alone between two samples, if its last GPU call was this long ago. */
uint64_t pace_rest_ns(uint64_t since_call_ns);

/* The trace's clock at a third of the cost, for one thread: two readings are most of what tracing a call adds. */
#pragma once

/* All zeros is a clock that has not been read. */
typedef struct {
  uint64_t anchor_ticks, anchor_ns;
  /* Nanoseconds a tick, times 2^32. */
  uint64_t scale;
  /* How long the anchor holds: zero until the scale is known. */
  uint64_t valid_ticks;
  uint64_t last_ns;
  uint64_t calibration_ticks, calibration_ns;
  double last_rate;
} QuickClock;

uint64_t quick_clock_anchor(QuickClock* clock);

/* Within some tens of nanoseconds of now_ns, and never less than the last reading. */
static inline uint64_t quick_now_ns(QuickClock* clock) {
#ifdef __x86_64__
  const uint64_t ticks = __builtin_ia32_rdtsc() - clock->anchor_ticks;
  const uint64_t time_ns =
      ticks < clock->valid_ticks ? clock->anchor_ns + (ticks * clock->scale >> 32) : quick_clock_anchor(clock);
#else
  const uint64_t time_ns = now_ns();
#endif
  return clock->last_ns = time_ns > clock->last_ns ? time_ns : clock->last_ns;
}

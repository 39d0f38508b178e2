/* The CPU's time-stamp counter only bridges the gaps between readings of the real clock, so it cannot drift. */
#include "base/quick_clock.h"

#ifdef __x86_64__
#include <fcntl.h>
#include <unistd.h>

enum { ANCHOR_NS = 400000, CALIBRATION_NS = 20000000, MAX_READING_TICKS = 2000 };

static const double TOLERANCE = 1e-4;

static bool counter_is_steady;

/* Returns false if the thread was interrupted, so that the two do not belong together. */
static bool read_both(uint64_t* ticks, uint64_t* time_ns) {
  const uint64_t before = __builtin_ia32_rdtsc();
  *time_ns = now_ns();
  /* The later reading makes quick times early rather than late, so that no op seems to begin before its call. */
  *ticks = __builtin_ia32_rdtsc();
  return *ticks - before < MAX_READING_TICKS;
}

/* The kernel uses the counter only if it is steady, and the same on all cores. */
__attribute__((constructor)) static void check_counter(void) {
  char source[8] = "";
  const int file = open("/sys/devices/system/clocksource/clocksource0/current_clocksource", O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  counter_is_steady = read(file, source, sizeof source - 1) > 0 && strcmp(source, "tsc\n") == 0;
  close(file);
}

/* Each thread measures the rate between two anchors of its own, again and again. A suspend spoils one measurement,
 * which then does not agree with the one before it and is not used. */
static void calibrate(QuickClock* clock) {
  const uint64_t elapsed_ns = clock->anchor_ns - clock->calibration_ns;
  if (elapsed_ns < CALIBRATION_NS) return;
  const double rate = (double)elapsed_ns / (double)(clock->anchor_ticks - clock->calibration_ticks);
  const bool agrees = rate > clock->last_rate * (1 - TOLERANCE) && rate < clock->last_rate * (1 + TOLERANCE);
  clock->scale = agrees ? (uint64_t)(rate * 0x1p32) : 0;
  clock->last_rate = rate;
  clock->calibration_ns = clock->anchor_ns;
  clock->calibration_ticks = clock->anchor_ticks;
}

FEW_CALLS uint64_t quick_clock_anchor(QuickClock* clock) {
  if (!counter_is_steady) return now_ns();
  const bool is_sharp = read_both(&clock->anchor_ticks, &clock->anchor_ns);
  if (is_sharp) calibrate(clock);
  clock->valid_ticks = is_sharp && clock->scale ? ((uint64_t)ANCHOR_NS << 32) / clock->scale : 0;
  return clock->anchor_ns;
}
#endif

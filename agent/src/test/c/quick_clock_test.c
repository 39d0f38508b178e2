#include "base/quick_clock.h"

#include "check.h"

TEST(the_quick_clock_stays_with_the_real_one_and_never_goes_back) {
  enum { TOLERANCE_NS = 2000 };
  QuickClock clock = {0};
  uint64_t last_ns = 0;
  /* Long enough for it to calibrate, several times. */
  for (const uint64_t end_ns = now_ns() + 200 * NS_PER_MS; last_ns < end_ns;) {
    const uint64_t before_ns = now_ns(), time_ns = quick_now_ns(&clock), after_ns = now_ns();
    CHECK(time_ns >= last_ns && time_ns + TOLERANCE_NS >= before_ns && time_ns <= after_ns + TOLERANCE_NS);
    last_ns = time_ns;
  }
}

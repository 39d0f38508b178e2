#include "record/sample_pace.h"

#include "check.h"

enum { ROUNDS = 10000, INTERVAL_NS = 4000000 };

static uint64_t total_wait_ns(Pace pace, uint64_t cost_ns, unsigned rounds) {
  uint64_t total_ns = 0;
  while (rounds--) total_ns += pace_next_wait_ns(&pace, cost_ns);
  return total_ns;
}

static bool is_near(uint64_t value, uint64_t expected) {
  return value > expected - expected / 20 && value < expected + expected / 20;
}

TEST(cheap_samples_come_at_the_interval_and_not_in_step) {
  Pace pace = {.interval_ns = INTERVAL_NS};
  CHECK(is_near(total_wait_ns(pace, 1000, ROUNDS), (uint64_t)ROUNDS * INTERVAL_NS));
  const uint64_t first_ns = pace_next_wait_ns(&pace, 1000);
  CHECK(first_ns != pace_next_wait_ns(&pace, 1000));
}

TEST(costly_samples_keep_to_their_share_of_the_time) {
  const Pace pace = {.interval_ns = INTERVAL_NS, .allowance_ns = 50 * NS_PER_MS};
  CHECK(is_near(total_wait_ns(pace, NS_PER_MS, ROUNDS), ROUNDS * NS_PER_MS * SAMPLING_SHARE));
}

TEST(the_first_costly_samples_are_paid_from_the_allowance) {
  const Pace pace = {.interval_ns = INTERVAL_NS, .allowance_ns = 50 * NS_PER_MS};
  CHECK(is_near(total_wait_ns(pace, NS_PER_MS / 10, 500), 500 * (uint64_t)INTERVAL_NS));
}

TEST(a_thread_that_leaves_the_gpu_alone_for_a_day_gets_few_samples) {
  CHECK_EQUAL(pace_rest_ns(NS_PER_S), 0);
  uint64_t samples = 0;
  for (uint64_t time_ns = 0; time_ns < 86400 * NS_PER_S; samples++) time_ns += INTERVAL_NS + pace_rest_ns(time_ns);
  CHECK(samples > 1440 && samples < 3000);
}

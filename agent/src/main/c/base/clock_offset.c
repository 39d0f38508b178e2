#include "base/clock_offset.h"

void clock_offset_measure(_Atomic int64_t* offset_ns, uint64_t (*other_now_ns)(void)) {
  enum { TOLERANCE_NS = 1000, QUICK_NS = 20000, ATTEMPTS = 5 };
  for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
    const uint64_t before_ns = now_ns(), other_ns = other_now_ns(), after_ns = now_ns();
    const uint64_t converted_ns = other_ns + (uint64_t)*offset_ns;
    if (converted_ns + TOLERANCE_NS >= before_ns && converted_ns <= after_ns + TOLERANCE_NS) return;
    *offset_ns = (int64_t)(before_ns + (after_ns - before_ns) / 2 - other_ns);
    if (after_ns - before_ns < QUICK_NS) return;
  }
}

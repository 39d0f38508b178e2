#include "hip/clocks.h"

#include "base/clock_offset.h"
#include "hip/api.h"
#include "hip/library.h"

/* What to add to each of the two clocks that HIP stamps ops with, to get the trace's. */
static _Atomic int64_t from_hsa_ns, from_monotonic_ns;

static uint64_t hsa_now_ns(void) {
  uint64_t ticks, frequency;
  if (!hip->hsa_system_info || hip->hsa_system_info(HSA_TIMESTAMP_FREQUENCY, &frequency) || !frequency ||
      hip->hsa_system_info(HSA_TIMESTAMP, &ticks)) {
    return now_ns();
  }
  return ticks / frequency * NS_PER_S + ticks % frequency * NS_PER_S / frequency;
}

static uint64_t monotonic_now_ns(void) { return clock_ns(CLOCK_MONOTONIC); }

void hip_clocks_measure(void) {
  clock_offset_measure(&from_hsa_ns, hsa_now_ns);
  clock_offset_measure(&from_monotonic_ns, monotonic_now_ns);
}

static uint64_t distance_ns(uint64_t time_ns, uint64_t from_ns, uint64_t to_ns) {
  return time_ns < from_ns ? from_ns - time_ns : time_ns > to_ns ? time_ns - to_ns : 0;
}

/* A record does not say which clock stamped it: it is the one that puts the op between its call and now. */
uint64_t hip_clock_offset_ns(const HipOp* record, uint64_t call_begin_ns) {
  const uint64_t hsa = (uint64_t)from_hsa_ns, monotonic = (uint64_t)from_monotonic_ns;
  if (hsa == monotonic) return hsa;
  const uint64_t end_ns = now_ns();
  const uint64_t by_hsa = distance_ns(record->begin_ns + hsa, call_begin_ns, end_ns);
  const uint64_t by_monotonic = distance_ns(record->begin_ns + monotonic, call_begin_ns, end_ns);
  return by_monotonic < by_hsa || (by_monotonic == by_hsa && record->op == HIP_OP_BARRIER) ? monotonic : hsa;
}

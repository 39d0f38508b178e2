/* What some of HIP's functions need done around them, beyond their record, so that ops can be counted, described and
 * flushed. */
#pragma once

#include "hip/graph_building.h"
#include "record/call.h"

/* All but a graph's launch are done while tracing is paused too. */
typedef enum {
  HIP_DUTY_NONE,
  HIP_DUTY_TAKE_TURN,
  HIP_DUTY_HOST_WAIT,
  HIP_DUTY_STREAM_DESTROY,
  HIP_DUTY_RESET,
  HIP_DUTY_GRAPH_LAUNCH,
  HIP_DUTY_GRAPH_DESTROY,
  /* A BuildStep is added to the first, and a GraphChange to the second. */
  HIP_DUTY_BUILD,
  HIP_DUTY_GRAPH_CHANGE = HIP_DUTY_BUILD + BUILD_STEP_COUNT,
} HipDuty;

HipDuty hip_duty_of(const char* function);

/* `arguments` is HIP's structure. At the end, the call has the result that HIP has stored, if it has stored one. */
void hip_duty_begin(HipDuty duty, Call* call, const void* arguments);
void hip_duty_end(HipDuty duty, Call* call, const void* arguments);

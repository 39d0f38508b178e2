#include "hip/duties.h"

#include "base/settings.h"
#include "hip/device_syncs.h"
#include "hip/graphs.h"
#include "hip/host_waits.h"
#include "hip/turns.h"
#include "record/call.h"
#include "store/format.h"

/* The first entry that a function's name begins with counts. */
static const struct {
  const char* name;
  HipDuty duty;
} FUNCTIONS[] = {
    {"hipStreamQuery", HIP_DUTY_TAKE_TURN},
    {"hipStreamBeginCapture", HIP_DUTY_TAKE_TURN},
    /* Waiting for a captured event makes a stream join the capture. */
    {"hipStreamWaitEvent", HIP_DUTY_TAKE_TURN},
    {"hipStreamWaitValue", HIP_DUTY_HOST_WAIT},
    {"hipStreamBatchMemOp", HIP_DUTY_HOST_WAIT},
    {"hipStreamAddCallback", HIP_DUTY_HOST_WAIT},
    {"hipLaunchHostFunc", HIP_DUTY_HOST_WAIT},
    {"hipStreamDestroy", HIP_DUTY_STREAM_DESTROY},
    {"hipDeviceReset", HIP_DUTY_RESET},
    {"hipGraphLaunch", HIP_DUTY_GRAPH_LAUNCH},
    {"hipGraphExecDestroy", HIP_DUTY_GRAPH_DESTROY},
    {"hipGraphInstantiate", HIP_DUTY_GRAPH_CHANGE + GRAPH_CREATED},
    {"hipGraphExecUpdate", HIP_DUTY_GRAPH_CHANGE + GRAPH_UPDATED},
    {"hipGraphNodeSetEnabled", HIP_DUTY_GRAPH_CHANGE + GRAPH_NODE_SWITCHED},
    {"hipGraphExecMemcpyNodeSetParams1D", HIP_DUTY_GRAPH_CHANGE + GRAPH_COPY_SET},
    {"hipGraphExecMemsetNodeSetParams", HIP_DUTY_GRAPH_CHANGE + GRAPH_FILL_SET},
    {"hipGraphExecMemcpyNodeSetParams", HIP_DUTY_GRAPH_CHANGE + GRAPH_NODE_SET},
    {"hipGraphExecChildGraphNodeSetParams", HIP_DUTY_GRAPH_CHANGE + GRAPH_NODE_SET},
    {"hipGraphExecNodeSetParams", HIP_DUTY_GRAPH_CHANGE + GRAPH_NODE_SET},
    {"hipDrvGraphExecMem", HIP_DUTY_GRAPH_CHANGE + GRAPH_NODE_SET},
};

HipDuty hip_duty_of(const char* function) {
  for (size_t i = 0; i < COUNT_OF(FUNCTIONS) && settings.record_ops; i++) {
    if (strncmp(function, FUNCTIONS[i].name, strlen(FUNCTIONS[i].name)) == 0) return FUNCTIONS[i].duty;
  }
  return HIP_DUTY_NONE;
}

/* It is the first argument of each function that takes a turn. */
static uint64_t stream_of(HipDuty duty, const void* arguments) {
  return duty == HIP_DUTY_RESET ? HIP_EVERY_STREAM : *(const uint64_t*)arguments;
}

SOME_CALLS void hip_duty_begin(HipDuty duty, Call* call, const void* arguments) {
  switch (duty) {
    case HIP_DUTY_TAKE_TURN:
      hip_turn_begin(stream_of(duty, arguments), false);
      break;
    case HIP_DUTY_HOST_WAIT:
      hip_turn_begin(stream_of(duty, arguments), false);
      hip_host_wait_add(stream_of(duty, arguments));
      break;
    case HIP_DUTY_STREAM_DESTROY:
      hip_turn_begin(stream_of(duty, arguments), true);
      hip_host_wait_remove(stream_of(duty, arguments));
      hip_sync_before_destroy(stream_of(duty, arguments));
      break;
    case HIP_DUTY_RESET:
      hip_turn_begin(stream_of(duty, arguments), true);
      hip_sync_before_reset();
      break;
    case HIP_DUTY_GRAPH_LAUNCH:
      if (call->traced) hip_graph_launching(call, arguments);
      break;
    case HIP_DUTY_GRAPH_DESTROY:
      hip_graph_destroying(arguments);
      break;
    default:
      break;
  }
}

SOME_CALLS void hip_duty_end(HipDuty duty, Call* call, const void* arguments) {
  switch (duty) {
    case HIP_DUTY_TAKE_TURN:
    case HIP_DUTY_HOST_WAIT:
    case HIP_DUTY_STREAM_DESTROY:
    case HIP_DUTY_RESET:
      hip_turn_end(stream_of(duty, arguments));
      break;
    case HIP_DUTY_GRAPH_LAUNCH:
      hip_graph_launched(call, arguments);
      break;
    case HIP_DUTY_GRAPH_DESTROY:
      break;
    default:
      hip_graph_changed((GraphChange)(duty - HIP_DUTY_GRAPH_CHANGE), arguments,
                        call->fields[FIELD_FLAGS] & FLAG_HAS_RESULT && call_succeeded(call));
  }
}

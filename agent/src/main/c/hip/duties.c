#include "hip/duties.h"

#include "base/settings.h"
#include "hip/device_syncs.h"
#include "hip/graph_building.h"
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
    /* Waiting for a captured event makes a stream join the capture. */
    {"hipStreamWaitEvent", HIP_DUTY_TAKE_TURN},
    {"hipStreamWaitValue", HIP_DUTY_HOST_WAIT},
    {"hipStreamBatchMemOp", HIP_DUTY_HOST_WAIT},
    {"hipStreamAddCallback", HIP_DUTY_HOST_WAIT},
    {"hipLaunchHostFunc", HIP_DUTY_HOST_WAIT},
    {"hipStreamDestroy", HIP_DUTY_STREAM_DESTROY},
    {"hipDeviceReset", HIP_DUTY_RESET},
    {"hipStreamBeginCapture", HIP_DUTY_BUILD + BUILD_CAPTURE_BEGIN},
    {"hipStreamEndCapture", HIP_DUTY_BUILD + BUILD_CAPTURE_END},
    {"hipGraphAddKernelNode", HIP_DUTY_BUILD + BUILD_NODE_ADD},
    {"hipGraphAddMem", HIP_DUTY_BUILD + BUILD_NODE_ADD},
    {"hipDrvGraphAddMem", HIP_DUTY_BUILD + BUILD_NODE_ADD},
    {"hipGraphAddChildGraphNode", HIP_DUTY_BUILD + BUILD_CHILD_ADD},
    {"hipGraphAddNode", HIP_DUTY_BUILD + BUILD_ANY_ADD},
    {"hipGraphClone", HIP_DUTY_BUILD + BUILD_CLONE},
    {"hipGraphDestroyNode", HIP_DUTY_BUILD + BUILD_NODE_DESTROY},
    {"hipGraphDestroy", HIP_DUTY_BUILD + BUILD_GRAPH_DESTROY},
    {"hipGraphLaunch", HIP_DUTY_GRAPH_LAUNCH},
    {"hipGraphExecDestroy", HIP_DUTY_GRAPH_DESTROY},
    {"hipGraphInstantiate", HIP_DUTY_GRAPH_CHANGE + GRAPH_CREATED},
    {"hipGraphExecUpdate", HIP_DUTY_GRAPH_CHANGE + GRAPH_UPDATED},
    {"hipGraphNodeSetEnabled", HIP_DUTY_GRAPH_CHANGE + GRAPH_NODE_SWITCHED},
    {"hipGraphExecKernelNodeSetParams", HIP_DUTY_GRAPH_CHANGE + GRAPH_KERNEL_SET},
    {"hipGraphExecMemcpyNodeSetParams1D", HIP_DUTY_GRAPH_CHANGE + GRAPH_COPY_SET},
    {"hipGraphExecMemsetNodeSetParams", HIP_DUTY_GRAPH_CHANGE + GRAPH_FILL_SET},
    {"hipGraphExecMemcpyNodeSetParams", HIP_DUTY_GRAPH_CHANGE + GRAPH_NODE_SET},
    {"hipGraphExecChildGraphNodeSetParams", HIP_DUTY_GRAPH_CHANGE + GRAPH_CHILD_SET},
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

static bool is_build_step(HipDuty duty) { return duty >= HIP_DUTY_BUILD && duty < HIP_DUTY_GRAPH_CHANGE; }

SOME_CALLS void hip_duty_begin(HipDuty duty, Call* call, const void* arguments) {
  if (is_build_step(duty)) hip_build_begin((BuildStep)(duty - HIP_DUTY_BUILD), call, arguments);
  switch ((int)duty) {
    case HIP_DUTY_TAKE_TURN:
    case HIP_DUTY_BUILD + BUILD_CAPTURE_BEGIN:
      hip_turn_begin(stream_of(duty, arguments), false);
      break;
    case HIP_DUTY_HOST_WAIT:
      hip_turn_begin(stream_of(duty, arguments), false);
      hip_host_wait_add(stream_of(duty, arguments));
      break;
    case HIP_DUTY_STREAM_DESTROY:
      hip_turn_begin(stream_of(duty, arguments), true);
      hip_host_wait_remove(stream_of(duty, arguments));
      hip_build_abandon(stream_of(duty, arguments));
      hip_sync_before_destroy(stream_of(duty, arguments));
      break;
    case HIP_DUTY_RESET:
      hip_turn_begin(stream_of(duty, arguments), true);
      hip_build_abandon(HIP_EVERY_STREAM);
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
  const bool succeeded = call->fields[FIELD_FLAGS] & FLAG_HAS_RESULT && call_succeeded(call);
  if (is_build_step(duty)) hip_build_end((BuildStep)(duty - HIP_DUTY_BUILD), call, arguments, succeeded);
  if (duty >= HIP_DUTY_GRAPH_CHANGE)
    hip_graph_changed((GraphChange)(duty - HIP_DUTY_GRAPH_CHANGE), arguments, succeeded);
  switch ((int)duty) {
    case HIP_DUTY_TAKE_TURN:
    case HIP_DUTY_HOST_WAIT:
    case HIP_DUTY_STREAM_DESTROY:
    case HIP_DUTY_RESET:
    case HIP_DUTY_BUILD + BUILD_CAPTURE_BEGIN:
      hip_turn_end(stream_of(duty, arguments));
      break;
    case HIP_DUTY_GRAPH_LAUNCH:
      hip_graph_launched(call, arguments);
      break;
    default:
      break;
  }
}

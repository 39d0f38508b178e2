#include "hip/ops.h"

#include <errno.h>

#include "base/settings.h"
#include "hip/agents.h"
#include "hip/api.h"
#include "hip/clocks.h"
#include "hip/graph_plans.h"
#include "hip/graphs.h"
#include "hip/library.h"
#include "hip/occupancy.h"
#include "hip/packet_times.h"
#include "record/call.h"
#include "record/carriers.h"
#include "record/launches.h"
#include "record/signatures.h"
#include "record/streams.h"
#include "store/definitions.h"
#include "store/format.h"
#include "store/state.h"
#include "store/windows.h"

/* OpenCL's command types, which HIP reports. */
enum {
  COMMAND_READ = 0x11f3,
  COMMAND_WRITE = 0x11f4,
  COMMAND_READ_RECTANGLE = 0x1201,
  COMMAND_WRITE_RECTANGLE = 0x1202,
  COMMAND_FILL = 0x1207,
  COMMAND_FILL_IMAGE = 0x1208,
};

static atomic_bool ops_may_come;

void hip_ops_tick(void) {
  /* Barriers are not awaited, and get a second to come. */
  ops_may_come = windows_overlap(now_ns() - NS_PER_S) || hip_graph_ops_are_uncounted();
}

static bool starts_with(const char* text, const char* start) { return strncmp(text, start, strlen(start)) == 0; }

/* A graph reports HIP's own kernels as it does the application's. */
SOME_CALLS static OpKind kind_in_graph(const char* kernel) {
  if (starts_with(kernel, "__amd_rocclr_fill")) return OP_FILL;
  if (starts_with(kernel, "__amd_rocclr_copy")) return OP_COPY;
  return starts_with(kernel, "__amd_rocclr_") ? OP_BARRIER : OP_KERNEL;
}

static OpKind kind_of(uint32_t op, const HipOp* record) {
  if (op == HIP_OP_DISPATCH && record->command == HIP_COMMAND_GRAPH_PACKETS && record->kernel_name) {
    return kind_in_graph(record->kernel_name);
  }
  /* A dispatch with no name waits for or writes a value in memory. */
  if (op == HIP_OP_DISPATCH) return record->kernel_name ? OP_KERNEL : OP_BARRIER;
  if (op != HIP_OP_COPY) return OP_BARRIER;
  return record->command == COMMAND_FILL || record->command == COMMAND_FILL_IMAGE ? OP_FILL : OP_COPY;
}

static Direction direction_of(uint32_t command) {
  if (command == COMMAND_READ || command == COMMAND_READ_RECTANGLE) return DIRECTION_DEVICE_TO_HOST;
  return command == COMMAND_WRITE || command == COMMAND_WRITE_RECTANGLE ? DIRECTION_HOST_TO_DEVICE : 0;
}

/* HIP runs a copy to or from another device's memory on that device's default stream. */
static void place(const HipOp* record, uint64_t* fields) {
  if (fields[FIELD_OP_KIND] != OP_COPY) fields[FIELD_OP_FROM_DEVICE] = fields[FIELD_OP_TO_DEVICE] = 0;
  const uint16_t device = hip_device_of_node(record->node);
  if (!device || device == fields[FIELD_DEVICE]) return;
  fields[FIELD_DEVICE] = device;
  if (fields[FIELD_OP_KIND] == OP_COPY) fields[FIELD_OP_STREAM] = STREAM_NULL;
}

static void write_op(uint32_t op, const HipOp* record) {
  Origin origin;
  launch_recall(record->correlation_id, &origin);
  ReportedOp reported = {.kind = kind_of(op, record),
                         .is_packet = record->command == HIP_COMMAND_GRAPH_PACKETS,
                         .kernel_name = op == HIP_OP_DISPATCH ? record->kernel_name : NULL,
                         .bytes = op == HIP_OP_COPY ? record->bytes : 0,
                         .direction = direction_of(record->command)};
  /* An op that is left out stays awaited, and so counts as lost. */
  if (origin.note && reported.kind != OP_BARRIER && !hip_graph_describe(&origin.note, &reported)) return;
  uint64_t* fields = origin.fields;
  const OpKind kind = fields[FIELD_OP_KIND] = reported.kind;
  fields[FIELD_OP_CAPTURE_PATH] = reported.capture.id;
  if (reported.capture.is_exact) fields[FIELD_FLAGS] |= FLAG_CAPTURE_PATH_EXACT;
  if (kind == OP_KERNEL) {
    fields[FIELD_NAME] = define_text(DEFINITION_NAME, reported.kernel_name);
    hip_occupancy_describe(fields);
  } else {
    memset(&fields[FIELD_OP_GRID], 0, (FIELD_OP_FROM_DEVICE - FIELD_OP_GRID) * sizeof *fields);
  }
  /* HIP's own size and direction are often wrong, so they are used only where the call has none. A call's size goes
   * to its first op, so that sums are right when HIP splits the work. */
  if (kind == OP_KERNEL || kind == OP_BARRIER) {
    fields[FIELD_OP_BYTES] = fields[FIELD_DIRECTION] = 0;
  } else if (!fields[FIELD_OP_BYTES]) {
    fields[FIELD_OP_BYTES] = reported.bytes;
  } else if (!origin.first) {
    fields[FIELD_OP_BYTES] = 0;
  }
  if (kind == OP_COPY && !fields[FIELD_DIRECTION]) fields[FIELD_DIRECTION] = reported.direction;
  place(record, fields);
  const uint64_t offset_ns = record->begin_ns ? hip_clock_offset_ns(record, fields[FIELD_BEGIN_NS]) : 0;
  launch_write_op(record->correlation_id, &origin, record->begin_ns + offset_ns, record->end_ns + offset_ns);
}

static void write_packet(const HipOp* record) { write_op(HIP_OP_DISPATCH, record); }

/* HIP asks as it makes a command, on the calling thread, and again, always as for a dispatch, as one finishes. */
static int answer_query(uint32_t op) {
  Carrier* current = current_carrier;
  if (current && current->in_own_call && op != HIP_OP_DISPATCH) return HIP_DECLINE;
  Call* call = current ? &current->call : NULL;
  if (!call || call->state != CALL_RUNNING || !call->traced) {
    return tracing != TRACING_OFF || ops_may_come || launches_awaited() ? HIP_TRACE : HIP_DECLINE;
  }
  if (!call->launch_key) launch_open(call, call->fields[FIELD_CORRELATION_ID], false);
  if (!ops_may_come) ops_may_come = true;
  if (!hip->has_launched) hip->has_launched = true;
  /* A graph's launch counts every such command here, and then goes by its plan. */
  if (op == HIP_OP_COPY) call->further_ops += call->expects_op || call->signature->category == CATEGORY_GRAPH_LAUNCH;
  call->expects_op |= op == HIP_OP_COPY || (op == HIP_OP_DISPATCH && call->signature->runs_kernels);
  return HIP_TRACE;
}

SOME_CALLS void hip_ops_anticipate(Call* call) {
  const Signature* signature = call->signature;
  const bool may_enqueue = signature->field_of[TYPE_STREAM] && signature->category != CATEGORY_QUERY;
  if (may_enqueue && call->traced && settings.record_ops && !call->launch_key) {
    launch_open(call, call->fields[FIELD_CORRELATION_ID], false);
  }
}

SOME_CALLS EVERY_CALL int hip_on_op(uint32_t op, const HipOp* record) {
  if (!settings.record_ops) return HIP_DECLINE;
  /* Null asks whether to trace. Later releases follow that with the value 1, to say that a record will come. */
  if (!record) return answer_query(op);
  if ((uintptr_t)record == 1) return HIP_TRACE;
  /* Work with no id was launched outside a window, or by the probe. */
  if (!record->correlation_id || !trace_is_open()) return HIP_TRACE;
  const int saved_errno = errno;
  if (!hip_packet_times_restore(record, write_packet)) write_op(op, record);
  errno = saved_errno;
  return HIP_TRACE;
}

#include "hip/packet_times.h"

#include "hip/api.h"
#include "hip/graphs.h"
#include "record/launches.h"
#include "store/notices.h"

typedef struct {
  uint64_t begin_ns, end_ns;
} Span;

typedef struct {
  HipOp first;
  uint32_t count, expected;
  Span* spans;
  char* names[];
} Report;

static __thread Report* held __attribute__((tls_model("initial-exec")));

static Report* begin_report(const HipOp* first) {
  Origin origin;
  const uint32_t expected = launch_recall(first->correlation_id, &origin) ? hip_graph_shifted_packets(origin.note) : 0;
  Report* report = expected > 1 ? malloc(sizeof *report + expected * (sizeof(char*) + sizeof(Span))) : NULL;
  if (report) *report = (Report){.first = *first, .expected = expected, .spans = (Span*)&report->names[expected]};
  return report;
}

static void explain(void) {
  static atomic_bool is_said;
  if (atomic_exchange(&is_said, true)) return;
  notice(
      "this HIP often leaves out the times of a graph's last kernel, which then has no duration; to get them, set "
      "DEBUG_CLR_GRAPH_PACKET_CAPTURE=0");
}

/* The packets ran one after the other, so a first time that is the latest is the barrier's. */
static void restore(Span* spans, uint32_t count) {
  const Span first = spans[0];
  if (count < 2 || first.begin_ns <= spans[count - 1].begin_ns) return;
  memmove(spans, spans + 1, (count - 1) * sizeof *spans);
  /* An end before the begin says that there is no duration. */
  spans[count - 1] = (Span){first.begin_ns, first.begin_ns - 1};
  explain();
}

static void release(void (*write)(const HipOp* packet)) {
  restore(held->spans, held->count);
  for (uint32_t i = 0; i < held->count; i++) {
    HipOp packet = held->first;
    packet.begin_ns = held->spans[i].begin_ns;
    packet.end_ns = held->spans[i].end_ns;
    packet.kernel_name = held->names[i];
    write(&packet);
    free(held->names[i]);
  }
  free(held);
  held = NULL;
}

SOME_CALLS static bool hold(const HipOp* op, void (*write)(const HipOp* packet)) {
  const bool is_packet = op->command == HIP_COMMAND_GRAPH_PACKETS && op->kernel_name;
  if (held && (!is_packet || op->correlation_id != held->first.correlation_id)) release(write);
  if (!is_packet || (!held && !(held = begin_report(op)))) return false;
  held->spans[held->count] = (Span){op->begin_ns, op->end_ns};
  held->names[held->count++] = strdup(op->kernel_name);
  if (held->count == held->expected) release(write);
  return true;
}

bool hip_packet_times_restore(const HipOp* op, void (*write)(const HipOp* packet)) {
  return (held || op->command == HIP_COMMAND_GRAPH_PACKETS) && hold(op, write);
}

/* How HIP's releases differ. */
#pragma once

typedef struct {
  bool supported;
  /* Given the legacy handle, these act on the default stream alone. Given zero, they have it wait for the others. */
  bool queries_default_stream_alone, synchronizes_default_stream_alone;
  /* A graph may keep ready-made packets not only for its kernels, but also for its fills, and for its copies of memory
   * that HIP knows. */
  bool graphs_transfer_by_packets;
  /* Such a fill is known to take up to three packets. */
  bool splits_fills;
  /* Where another node comes between a graph's packets, HIP keeps only the last ones' names, and reports them with the
   * first ones' times. */
  bool mixes_up_packet_names;
  /* See packet_times.h. */
  bool shifts_packet_times;
  /* A packet may be reported under its kernel's demangled name. */
  bool demangles_packet_names;
  /* Destroying a graph destroys its branches' streams without reporting what they hold. */
  bool drops_branch_ops;
  /* HIP's exit handlers wait for all work. */
  bool waits_at_exit;
  /* A call may report a barrier without having asked whether to. */
  bool reports_barriers_unasked;
} HipRelease;

/* `version` is hipRuntimeGetVersion's. */
HipRelease hip_release_of(int version);

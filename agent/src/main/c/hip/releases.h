/* How HIP's releases differ. */
#pragma once

typedef struct {
  bool supported;
  /* Given the legacy handle, these act on the default stream alone. Given zero, they have it wait for the others. */
  bool queries_default_stream_alone, synchronizes_default_stream_alone;
  /* A graph with no branch keeps ready-made kernels for its fills, and for its copies of memory that HIP knows. */
  bool graphs_transfer_by_kernels;
  /* Such a fill is known to take up to three kernels. */
  bool splits_fills;
  /* A call may report a barrier without having asked whether to. */
  bool reports_barriers_unasked;
} HipRelease;

/* `version` is hipRuntimeGetVersion's. */
HipRelease hip_release_of(int version);

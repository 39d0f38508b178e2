#include "hip/releases.h"

/* No call reports HipCallData's layout, and a wrong guess corrupts the caller's stack, so these are the last releases
 * whose headers were read. */
enum { LAST_OF_6 = 605, LAST_OF_7 = 718 };

HipRelease hip_release_of(int version) {
  /* 6.4 is 604. */
  const int release = version / 100000;
  if (!(release >= 600 && release <= LAST_OF_6) && !(release >= 700 && release <= LAST_OF_7)) return (HipRelease){0};
  const char* segments = getenv("DEBUG_HIP_GRAPH_SEGMENT_SCHEDULING");
  return (HipRelease){
      .supported = true,
      .queries_default_stream_alone = release >= 603,
      .synchronizes_default_stream_alone = release >= 604,
      .graphs_transfer_by_packets = release >= 604,
      .demangles_packet_names = release >= 700,
      .shifts_packet_times = release >= 602 && release <= 603,
      .splits_fills = release <= 702,
      .mixes_up_packet_names = release > 702 || (release == 702 && !(segments && strcmp(segments, "0") == 0)),
      .drops_branch_ops = release >= 604 && release <= 701,
      .waits_at_exit = release >= 603,
      .reports_barriers_unasked = release >= 703};
}

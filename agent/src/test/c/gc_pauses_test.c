#include "record/gc_pauses.h"

#include "check.h"
#include "read_back.h"
#include "store/rings.h"
#include "store/status.h"

static void pause_for_gc(int times) {
  while (times--) {
    gc_pause_begins();
    gc_pause_ends();
  }
}

TEST(a_gc_takes_no_chunk_and_is_written_later) {
  open_trace(1, false);
  pause_for_gc(3);
  CHECK_EQUAL(rings_extent(), 0);
  gc_pauses_write();
  CHECK_EQUAL(collect(), 3);
  CHECK_EQUAL(collected[2].kind, RECORD_JVM_PAUSE);
}

TEST(gc_pauses_past_the_limit_are_counted) {
  open_trace(1, false);
  pause_for_gc(8192 + 5);
  CHECK_EQUAL(status_get(STATUS_LOST_BUFFER_FULL), 5);
}

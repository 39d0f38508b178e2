#include "record/gc_pauses.h"

#include "store/format.h"
#include "store/rings.h"
#include "store/status.h"
#include "store/windows.h"

/* Several times as many as a JVM can have between two ticks of the drain. */
enum { MAX_WAITING = 1 << 13 };

static struct { uint64_t begin_ns, duration_ns; } pauses[MAX_WAITING];

static _Atomic uint64_t noted, written;
static uint64_t begin_ns;

void gc_pause_begins(void) { begin_ns = now_ns(); }

void gc_pause_ends(void) {
  if (!begin_ns || !windows_overlap(begin_ns)) return;
  if (noted - written == MAX_WAITING) return status_add(STATUS_LOST_BUFFER_FULL, 1);
  pauses[noted % MAX_WAITING].begin_ns = begin_ns;
  pauses[noted % MAX_WAITING].duration_ns = now_ns() - begin_ns;
  noted++;
}

uint64_t gc_pauses_ended(void) { return noted; }

void gc_pauses_write(void) {
  static Ring ring;
  for (; written < noted; written++) {
    const uint64_t fields[] = {[FIELD_BEGIN_NS] = pauses[written % MAX_WAITING].begin_ns,
                               [FIELD_DURATION_NS] = pauses[written % MAX_WAITING].duration_ns,
                               [FIELD_PAUSE_CAUSE] = PAUSE_GC};
    ring_write(&ring, RECORD_JVM_PAUSE, fields, COUNT_OF(fields), NULL);
  }
}

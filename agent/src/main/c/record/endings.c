#include "record/endings.h"

#include "record/calls.h"
#include "record/carriers.h"
#include "record/ranges.h"
#include "record/threads.h"

void thread_end(AppThread* thread) {
  ranges_close_all(thread);
  thread_free(thread);
}

static void finish_carrier(Carrier* ended) {
  call_abandon(ended);
  if (ended->native_thread) thread_end(ended->native_thread);
}

__attribute__((constructor)) static void watch_carriers(void) { carriers_on_end(finish_carrier); }

/* What the Java interface Probe documents. Each function takes up to two 64-bit words and returns one. */
#include <unistd.h>

#include "base/clock_offset.h"
#include "base/compiler_signal.h"
#include "base/settings.h"
#include "entry/backends.h"
#include "entry/events.h"
#include "jvm/feeders.h"
#include "jvm/stacks.h"
#include "record/attribution.h"
#include "record/carriers.h"
#include "record/gc_pauses.h"
#include "record/launches.h"
#include "record/ranges.h"
#include "record/sampler.h"
#include "record/samples.h"
#include "record/started_ranges.h"
#include "record/threads.h"
#include "store/definitions.h"
#include "store/format.h"
#include "store/notices.h"
#include "store/rings.h"
#include "store/session.h"
#include "store/state.h"
#include "store/status.h"
#include "store/windows.h"

EXPORTED void hiptrace_configure(const Settings* chosen) { memcpy(&settings, chosen, offsetof(Settings, cupti_path)); }

EXPORTED void hiptrace_select_apis(const char* patterns) { settings_select_apis(patterns); }

EXPORTED void hiptrace_name_cupti(const char* path) { settings.cupti_path = strdup(path); }

EXPORTED uint64_t hiptrace_text_length(const char* text) { return strlen(text); }

EXPORTED const char* hiptrace_open(const char* folder) {
  const int error = session_open(folder);
  if (!error && settings.gc_pauses) events_record_gc_pauses();
  if (!error && feeders_are_wanted()) sampler_start();
  return error ? strerror(error) : NULL;
}

EXPORTED uint64_t hiptrace_is_open(void) { return trace_is_open(); }

EXPORTED void hiptrace_fail(const char* reason) { fail(reason); }

EXPORTED void hiptrace_define_process(const char* text, uint64_t length) {
  define(DEFINITION_PROCESS, 0, 0, text, length);
}

EXPORTED void hiptrace_notice(const char* text) { notice("%s", text); }

EXPORTED uint64_t hiptrace_now_ns(void) { return now_ns(); }

EXPORTED uint64_t hiptrace_pid(void) { return (uint64_t)getpid(); }

static uint64_t wall_now_ns(void) { return clock_ns(CLOCK_REALTIME); }

EXPORTED int64_t hiptrace_epoch_offset_ns(void) {
  _Atomic int64_t to_trace_ns = 0;
  clock_offset_measure(&to_trace_ns, wall_now_ns);
  return -to_trace_ns;
}

EXPORTED uint64_t hiptrace_status(uint64_t word) { return status_get((StatusWord)word); }

EXPORTED void hiptrace_set_status(uint64_t word, uint64_t value) { status_set((StatusWord)word, value); }

/* Not a function: Java reads the flag before each of HIP's. */
EXPORTED const _Atomic Tracing* const hiptrace_tracing = &tracing;

EXPORTED uint64_t hiptrace_chunk_word(uint64_t index, uint64_t word) { return rings_chunks()[index].words[word]; }

EXPORTED void* hiptrace_chunks(void) { return rings_chunks(); }

EXPORTED uint64_t hiptrace_extent(void) { return rings_extent(); }

EXPORTED void hiptrace_release(uint64_t index) { rings_release(index); }

EXPORTED void hiptrace_tick(void) {
  gc_pauses_write();
  backends_tick();
}

EXPORTED void hiptrace_set_tracing(uint64_t on) { windows_set(0, on); }

EXPORTED void hiptrace_hold(uint64_t held) {
  windows_hold(held);
  samples_settle();
}

EXPORTED uint64_t hiptrace_flush(uint64_t timeout_ns) {
  backends_flush(timeout_ns);
  return launches_unreported();
}

EXPORTED void hiptrace_close_ranges(void) {
  threads_visit(ranges_close_all);
  ranges_stop_all();
}

EXPORTED uint64_t hiptrace_is_compiling(void) { return compiler_has_signal(); }

/* Not part of Probe: the benchmarks look it up in the loaded library. */
EXPORTED void hiptrace_switch_sampler(uint64_t on) { sampler_switch(on); }

EXPORTED uint64_t hiptrace_gpu_path(uint64_t index) { return attribution_gpu_path(index); }

EXPORTED uint64_t hiptrace_strain(void) { return attribution_strain(); }

EXPORTED void hiptrace_set_classes_changing(uint64_t changing) { stacks_set_changing(changing); }

typedef struct {
  uint64_t cause, begin_ns, duration_ns, thread_id;
  char detail[];
} JvmPause;

EXPORTED void hiptrace_jvm_pause(const JvmPause* pause) {
  Carrier* writer = carrier();
  if (!writer || !windows_overlap(pause->begin_ns)) return;
  const uint64_t fields[] = {[FIELD_BEGIN_NS] = pause->begin_ns,
                             [FIELD_DURATION_NS] = pause->duration_ns,
                             [FIELD_NAME] = define_text(DEFINITION_LABEL, pause->detail),
                             [FIELD_THREAD_ID] = pause->thread_id,
                             [FIELD_PAUSE_CAUSE] = pause->cause};
  ring_write(&writer->ring, RECORD_JVM_PAUSE, fields, COUNT_OF(fields), NULL);
}

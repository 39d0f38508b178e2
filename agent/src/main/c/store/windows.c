#include "store/windows.h"

#include "store/definitions.h"
#include "store/format.h"
#include "store/rings.h"
#include "store/state.h"
#include "store/status.h"

enum { MAX_EXCEPTIONS = 256 };

void (*_Atomic windows_listener)(void);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Ring ring;
static atomic_bool is_held;
/* The first setting is the one that the trace starts with. */
static bool is_first = true;
static atomic_bool process_on;
static _Atomic uint64_t last_end_ns;

/* Threads that are on while the process is off, or the other way round. */
static atomic_int exceptions[MAX_EXCEPTIONS];
static atomic_int exception_count;

static int index_of(int tid) {
  for (int i = 0; i < exception_count; i++) {
    if (exceptions[i] == tid) return i;
  }
  return -1;
}

FEW_CALLS bool windows_include_thread(int tid) { return process_on != (index_of(tid) >= 0); }

bool windows_overlap(uint64_t begin_ns) { return tracing != TRACING_OFF || last_end_ns >= begin_ns; }

static void set_exception(int tid, bool is_exception) {
  const int index = index_of(tid);
  if (index >= 0 && !is_exception) {
    exceptions[index] = exceptions[exception_count - 1];
    exception_count--;
  } else if (index < 0 && is_exception && exception_count < MAX_EXCEPTIONS) {
    exceptions[exception_count] = tid;
    exception_count++;
  } else if (index < 0 && is_exception) {
    status_left_out(STATUS_LEFT_OUT_PAUSED_THREADS);
  }
}

static void apply_and_unlock(void) {
  const bool on = !is_held && (process_on || exception_count) && trace_is_open();
  const uint64_t begin_ns = status_get(STATUS_WINDOW_BEGIN_NS);
  static bool said_threads_paused;
  if (on && exception_count && !said_threads_paused) {
    said_threads_paused = true;
    define_properties(DEFINITION_PROCESS, "threadsPaused", "true", NULL);
  }
  if (on && !begin_ns) status_set(STATUS_WINDOW_BEGIN_NS, is_first ? status_get(STATUS_START_NS) : now_ns());
  is_first = false;
  tracing = !on ? TRACING_OFF : exception_count ? TRACING_BY_THREAD : TRACING_ON;
  if (!on && begin_ns && trace_is_open()) {
    last_end_ns = now_ns();
    const uint64_t fields[] = {[FIELD_BEGIN_NS] = begin_ns, [FIELD_DURATION_NS] = last_end_ns - begin_ns};
    ring_write(&ring, RECORD_WINDOW, fields, COUNT_OF(fields), NULL);
    status_set(STATUS_WINDOW_BEGIN_NS, 0);
  }
  pthread_mutex_unlock(&lock);
  void (*listener)(void) = windows_listener;
  if (listener && on != (begin_ns != 0)) listener();
}

FEW_CALLS void windows_set(int tid, bool on) {
  pthread_mutex_lock(&lock);
  if (tid) {
    set_exception(tid, on != process_on);
  } else {
    exception_count = 0;
    process_on = on;
  }
  apply_and_unlock();
}

void windows_hold(bool held) {
  pthread_mutex_lock(&lock);
  is_held = held;
  apply_and_unlock();
}

bool windows_are_held(void) { return is_held; }

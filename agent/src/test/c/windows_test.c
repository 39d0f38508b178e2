#include "store/windows.h"

#include "check.h"
#include "read_back.h"
#include "store/format.h"
#include "store/notices.h"
#include "store/status.h"

static uint64_t last_end_ns, window_count;

TEST(a_window_is_written_when_it_ends) {
  open_trace(1, false);
  windows_set(0, true);
  CHECK_EQUAL(collect(), 0);
  windows_set(0, false);
  windows_set(0, false);
  CHECK_EQUAL(collect(), 1);
  CHECK_EQUAL(collected[0].kind, RECORD_WINDOW);
  CHECK_EQUAL(collected[0].fields[FIELD_BEGIN_NS], status_get(STATUS_START_NS));
  CHECK_EQUAL(status_get(STATUS_WINDOW_BEGIN_NS), 0);
  CHECK(windows_overlap(status_get(STATUS_START_NS)) && !windows_overlap(now_ns() + 1));
}

TEST(a_thread_can_have_its_own_window_until_the_process_changes) {
  open_trace(1, false);
  windows_set(7, false);
  CHECK(!is_tracing(7) && is_tracing(8));
  windows_set(0, false);
  windows_set(8, true);
  CHECK(!is_tracing(7) && is_tracing(8));
  windows_set(0, true);
  CHECK(is_tracing(7) && is_tracing(8));
}

TEST(no_window_opens_while_held_or_after_a_failure) {
  open_trace(1, false);
  windows_hold(true);
  windows_set(0, true);
  CHECK(!is_tracing(1));
  windows_hold(false);
  CHECK(is_tracing(1));
  fail("a failure on purpose");
  windows_set(0, true);
  CHECK(!is_tracing(1));
}

static void toggle(size_t thread) {
  uint64_t state = thread;
  for (int i = 0; i < 5000; i++) {
    windows_set((int)(next_random(&state) % 3), next_random(&state) % 2);
    is_tracing((int)thread);
  }
}

static void check_follows_the_last(const Record* window) {
  CHECK(window->fields[FIELD_BEGIN_NS] >= last_end_ns);
  last_end_ns = window->fields[FIELD_BEGIN_NS] + window->fields[FIELD_DURATION_NS];
  window_count++;
}

TEST(windows_that_threads_toggle_at_once_never_overlap) {
  open_trace(16, false);
  on_threads(4, toggle);
  drain_pass(check_follows_the_last);
  CHECK(window_count > 100);
}

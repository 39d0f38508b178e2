#include "record/ranges.h"

#include <sys/wait.h>
#include <unistd.h>

#include "check.h"
#include "read_back.h"
#include "record/range_records.h"
#include "record/started_ranges.h"
#include "record/threads.h"
#include "store/format.h"
#include "store/rings.h"
#include "store/status.h"

enum { THREADS = 4, ROUNDS = 5000, MAX_DEPTH = 256 };

static uint64_t ranges, marks;
static atomic_int working = THREADS;

static Caller this_thread(void) {
  Caller caller;
  CHECK(caller_find(&caller));
  return caller;
}

static uint32_t push(const char* name, RangeOrigin origin) {
  const Caller caller = this_thread();
  return range_push(&caller, &(RangeSource){.origin = origin, .name = name});
}

static void pop(RangeOrigin origin) {
  const Caller caller = this_thread();
  range_pop(&caller, origin, false);
}

static void count(const Record* record) {
  ranges += record->kind == RECORD_RANGE;
  marks += record->kind == RECORD_MARK;
}

static bool is_named(const Record* record, const char* name) {
  return strcmp(defined_text(record->fields[FIELD_NAME]), name) == 0;
}

TEST(ranges_of_two_origins_may_cross) {
  open_trace(1, false);
  push("api", FROM_API);
  push("roctx", FROM_ROCTX);
  pop(FROM_API);
  pop(FROM_API);
  pop(FROM_ROCTX);
  CHECK_EQUAL(collect(), 2);
  CHECK(is_named(&collected[0], "api") && is_named(&collected[1], "roctx"));
  CHECK_EQUAL(status_get(STATUS_UNBALANCED_POPS), 1);
}

TEST(ranges_past_the_depth_limit_are_counted_and_their_pops_close_nothing) {
  open_trace(1, false);
  for (int i = 0; i < MAX_DEPTH + 10; i++) push("deep", FROM_API);
  for (int i = 0; i < 10; i++) pop(FROM_API);
  CHECK_EQUAL(collect(), 0);
  for (int i = 0; i < MAX_DEPTH; i++) pop(FROM_API);
  CHECK_EQUAL(collect(), MAX_DEPTH);
  CHECK_EQUAL(status_get(STATUS_TABLE_OVERFLOWS), 0);
  CHECK_EQUAL(status_get(STATUS_LEFT_OUT_PUSHED_RANGES), 10);
  CHECK_EQUAL(status_get(STATUS_UNBALANCED_POPS), 0);
}

TEST(a_forked_child_writes_nothing_into_the_trace) {
  open_trace(1, false);
  push("parent", FROM_ROCTX);
  pop(FROM_ROCTX);
  const uint32_t defined = count_definitions();
  if (!fork()) {
    push("child", FROM_ROCTX);
    for (int i = 0; i < 2; i++) pop(FROM_ROCTX);
    _exit(0);
  }
  int status;
  CHECK(wait(&status) > 0 && status == 0);
  CHECK_EQUAL(collect(), 1);
  CHECK_EQUAL(count_definitions(), defined);
  CHECK_EQUAL(status_get(STATUS_UNBALANCED_POPS), 0);
}

static void leave_a_range_open(size_t index) { push("open", FROM_ROCTX); }

TEST(threads_that_end_close_their_ranges_and_hand_their_rings_on) {
  open_trace(1, false);
  for (int i = 0; i < 200; i++) on_threads(1, leave_a_range_open);
  CHECK_EQUAL(collect(), 200);
  CHECK_EQUAL(rings_extent(), 1);
}

static void annotate(size_t thread) {
  const Caller caller = this_thread();
  const RangeSource source = {.origin = FROM_ROCTX, .name = "work"};
  for (uint64_t round = 0; round < ROUNDS; round++) {
    const uint32_t outer = push("outer", FROM_API);
    range_start(&caller, &source, thread * ROUNDS + round);
    push("inner", FROM_ROCTX);
    range_mark(&caller, &source);
    pop(FROM_ROCTX);
    range_stop(&caller, FROM_ROCTX, thread * ROUNDS + round);
    range_close(&caller, outer);
  }
  working--;
}

TEST(native_threads_wait_for_room_for_their_ranges_and_marks) {
  open_trace(1, true);
  drain_start(count);
  on_threads(THREADS, annotate);
  drain_stop();
  CHECK_EQUAL(ranges, 3 * THREADS * ROUNDS);
  CHECK_EQUAL(marks, THREADS * ROUNDS);
}

static void annotate_or_close_all(size_t thread) {
  if (thread < THREADS) annotate(thread);
  for (; working; sleep_ms(1)) {
    threads_visit(ranges_close_all);
    ranges_stop_all();
  }
}

TEST(ranges_that_the_exit_closes_under_their_threads_are_written_once) {
  open_trace(256, false);
  on_threads(THREADS + 1, annotate_or_close_all);
  drain_pass(count);
  CHECK_EQUAL(ranges, 3 * THREADS * ROUNDS);
}

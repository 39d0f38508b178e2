#include "record/launches.h"

#include "check.h"
#include "read_back.h"
#include "record/call.h"
#include "record/signatures.h"
#include "store/format.h"
#include "store/status.h"

enum { LAUNCHES = 20000, TABLE_SLOTS = 1 << 17 };

static const Signature SIGNATURE = {.id = 1, .category = CATEGORY_LAUNCH};
static _Atomic uint64_t last_opened;
static uint64_t ops, ops_with_caller;

static Call open_launch(uint64_t key, bool awaited) {
  Call call = {.signature = &SIGNATURE,
               .fields = {[FIELD_BEGIN_NS] = 100, [FIELD_CORRELATION_ID] = key, [FIELD_PATH] = 3 * key}};
  launch_open(&call, key, awaited);
  return call;
}

static void complete(uint64_t key, uint64_t begin_ns) {
  Origin origin;
  launch_recall(key, &origin);
  launch_write_op(key, &origin, begin_ns, begin_ns + 5);
}

static void count_op(const Record* op) {
  ops++;
  ops_with_caller += op->fields[FIELD_PATH] != 0;
  CHECK_EQUAL(op->fields[FIELD_PATH], 3 * op->fields[FIELD_CORRELATION_ID]);
}

/* Each op may come before or after its call has returned. */
static void launch_or_complete(size_t thread) {
  for (uint64_t key = 1; key <= LAUNCHES; key++) {
    if (thread) {
      while (last_opened < key) sched_yield();
      complete(key, 200);
    } else {
      const Call call = open_launch(key, key % 3);
      last_opened = key;
      if (key % 16 == 0) sched_yield();
      launch_submitted(&call, true);
    }
  }
}

TEST(launches_that_race_their_ops_all_get_their_callers) {
  open_trace(64, false);
  on_threads(2, launch_or_complete);
  drain_pass(count_op);
  CHECK_EQUAL(ops_with_caller, LAUNCHES);
  CHECK_EQUAL(launches_awaited(), 0);
}

TEST(launches_past_the_table_lose_their_callers_but_not_their_ops) {
  const uint64_t count = TABLE_SLOTS + 1000;
  open_trace(256, false);
  for (uint64_t key = 1; key <= count; key++) {
    const Call call = open_launch(key, key % 3);
    launch_submitted(&call, true);
  }
  for (uint64_t key = 1; key <= count; key++) complete(key, 200);
  drain_pass(count_op);
  CHECK_EQUAL(ops, count);
  CHECK_EQUAL(ops_with_caller, TABLE_SLOTS);
  CHECK_EQUAL(status_get(STATUS_OPS_WITHOUT_CALL), 1000);
  CHECK_EQUAL(launches_awaited(), 0);
}

TEST(a_launch_that_was_awaited_and_then_failed_is_not_waited_for) {
  open_trace(1, false);
  const Call failed = open_launch(1, true), worked = open_launch(2, true);
  launch_submitted(&failed, false);
  launch_submitted(&worked, true);
  CHECK_EQUAL(launches_awaited(), 1);
  complete(2, 200);
  CHECK_EQUAL(launches_awaited(), 0);
}

TEST(no_op_begins_before_its_launch) {
  open_trace(1, false);
  open_launch(1, false);
  complete(1, 90);
  CHECK_EQUAL(collect(), 1);
  CHECK_EQUAL(collected[0].fields[FIELD_BEGIN_NS], 100);
  CHECK_EQUAL(collected[0].fields[FIELD_DURATION_NS], 5);
}

TEST(each_op_of_a_launch_is_awaited_whether_it_comes_before_the_return_or_after) {
  open_trace(1, false);
  Call call = open_launch(1, false);
  complete(1, 200);
  call.further_ops = 3;
  launch_submitted(&call, true);
  for (uint64_t missing = 3; missing > 0; missing--) {
    CHECK_EQUAL(launches_awaited(), missing);
    complete(1, 200);
  }
  complete(1, 200);
  CHECK_EQUAL(launches_awaited(), 0);
  CHECK_EQUAL(collect(), 5);
}

static bool is_any_due(bool is_last) {
  LaunchWait wait = launches_begin_wait(0, is_last);
  return launches_are_due(&wait);
}

TEST(what_a_flush_gave_up_on_stays_counted_and_only_the_last_flush_waits_for_it) {
  open_trace(1, false);
  open_launch(1, true);
  const LaunchWait first = launches_begin_wait(0, false);
  CHECK(is_any_due(false));
  launches_give_up(&first);
  CHECK(!is_any_due(false) && is_any_due(true));
  open_launch(2, true);
  CHECK(is_any_due(false));
  CHECK_EQUAL(launches_awaited(), 2);
  complete(2, 200);
  CHECK(!is_any_due(false));
  complete(1, 200);
  CHECK_EQUAL(launches_awaited(), 0);
}

TEST(a_flush_does_not_wait_for_later_launches) {
  open_trace(1, false);
  LaunchWait wait = launches_begin_wait(0, false);
  Call later = {.signature = &SIGNATURE, .fields = {[FIELD_BEGIN_NS] = wait.begin_ns + 1}};
  launch_open(&later, 1, true);
  CHECK(!launches_are_due(&wait));
  launches_give_up(&wait);
  CHECK(is_any_due(false));
}

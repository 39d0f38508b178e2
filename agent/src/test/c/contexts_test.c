#include "store/contexts.h"

#include <stdio.h>

#include "check.h"
#include "read_back.h"
#include "record/launches.h"
#include "store/status.h"

enum { LAUNCHES = 300000, IN_FLIGHT = 50 };

static const Signature SIGNATURE = {.id = 1, .category = CATEGORY_LAUNCH};
static uint64_t ops;

/* Every seventh launch has none. */
static size_t text_of(uint64_t key, char text[static 32]) {
  return key % 7 ? (size_t)sprintf(text, "request%c%lu", 0, key / 3) + 1 : 0;
}

static void check_op(const Record* op) {
  char text[32];
  ops++;
  CHECK_EQUAL(op->context_bytes, text_of(op->fields[FIELD_CORRELATION_ID], text));
  CHECK(!op->context || !memcmp(op->context, text, op->context_bytes));
}

static void launch(uint64_t key) {
  char text[32];
  uint16_t chars[32];
  const size_t count = text_of(key, text);
  for (size_t i = 0; i < count; i++) chars[i] = (uint16_t)text[i];
  Call call = {.signature = &SIGNATURE, .fields = {[FIELD_BEGIN_NS] = 1, [FIELD_CORRELATION_ID] = key}};
  call.context = count ? context_create(chars, count) : NULL;
  launch_open(&call, key, true);
  context_release(call.context);
}

TEST(an_op_has_its_launchs_context_after_the_thread_has_let_go_of_it) {
  open_trace(1024, false);
  const uint32_t definitions = count_definitions();
  for (uint64_t key = 1; key <= LAUNCHES + IN_FLIGHT; key++) {
    if (key <= LAUNCHES) launch(key);
    Origin origin;
    if (key > IN_FLIGHT && launch_recall(key - IN_FLIGHT, &origin)) launch_write_op(key - IN_FLIGHT, &origin, 2, 3);
  }
  drain_pass(check_op);
  CHECK_EQUAL(ops, LAUNCHES);
  CHECK_EQUAL(count_definitions(), definitions);
}

TEST(contexts_past_the_limit_on_memory_are_counted_until_some_are_released) {
  enum { FITTING = (64 << 20) / MAX_CONTEXT_CHARS };
  static Context* held[FITTING];
  static const uint16_t chars[MAX_CONTEXT_CHARS];
  open_trace(4, false);
  for (size_t i = 0; i < FITTING; i++) CHECK((held[i] = context_create(chars, COUNT_OF(chars))));
  CHECK(!context_create(chars, 2));
  CHECK_EQUAL(status_get(STATUS_LEFT_OUT_CONTEXTS_IN_USE), 1);
  context_release(held[0]);
  CHECK((held[0] = context_create(chars, 2)));
}

TEST(finished_launches_make_room_for_long_contexts) {
  static uint16_t chars[1024];
  open_trace(4, false);
  for (uint64_t key = 1; key <= 2 * (64 << 20) / COUNT_OF(chars); key++) {
    Call call = {.signature = &SIGNATURE, .fields = {[FIELD_BEGIN_NS] = 1}};
    CHECK((call.context = context_create(chars, COUNT_OF(chars))));
    launch_open(&call, key, true);
    context_release(call.context);
    Origin origin;
    CHECK(launch_recall(key, &origin));
    launch_write_op(key, &origin, 2, 3);
  }
}

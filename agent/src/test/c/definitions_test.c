#include "store/definitions.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

#include "check.h"
#include "read_back.h"
#include "store/format.h"
#include "store/state.h"
#include "store/status.h"

enum { THREADS = 4, NAMES = 3000, MAX_LABELS = 1 << 16 };

static uint32_t ids[THREADS][NAMES];

static uint32_t define_number(DefinitionKind kind, size_t number) {
  char text[32];
  snprintf(text, sizeof text, "name %zu", number);
  return define_text(kind, text);
}

static void define_names(size_t thread) {
  for (size_t i = 0; i < NAMES; i++) {
    const size_t name = thread % 2 ? i : NAMES - 1 - i;
    ids[thread][name] = define_number(DEFINITION_NAME, name);
  }
}

TEST(threads_that_define_the_same_names_get_the_same_ids) {
  open_trace(1, false);
  on_threads(THREADS, define_names);
  for (size_t thread = 1; thread < THREADS; thread++) CHECK(memcmp(ids[0], ids[thread], sizeof ids[0]) == 0);
  CHECK_EQUAL(count_definitions(), NAMES);
  CHECK_EQUAL(status_get(STATUS_DEFINITIONS), NAMES);
  CHECK(strcmp(defined_text(ids[0][1234]), "name 1234") == 0);
}

TEST(a_long_definition_is_cut) {
  static char text[3 * LAYOUT_MAX_TEXT_BYTES];
  open_trace(1, false);
  memset(text, 'x', sizeof text - 1);
  CHECK_EQUAL(strlen(defined_text(define_text(DEFINITION_NAME, text))), LAYOUT_MAX_TEXT_BYTES);
}

TEST(labels_past_their_limit_leave_room_for_other_definitions) {
  open_trace(1, false);
  for (size_t i = 0; i < MAX_LABELS; i++) CHECK_EQUAL(define_number(DEFINITION_LABEL, i), i + 1);
  CHECK_EQUAL(define_number(DEFINITION_LABEL, MAX_LABELS), 0);
  CHECK_EQUAL(define_number(DEFINITION_LABEL, 0), 1);
  CHECK_EQUAL(define_text(DEFINITION_NAME, "kernel"), MAX_LABELS + 1);
}

TEST(a_definition_that_fits_only_in_part_is_taken_back) {
  open_trace(1, false);
  /* The limit would hold for a log that stderr goes to, too. */
  CHECK(freopen("/dev/null", "w", stderr));
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){50, 50});
  CHECK(define_number(DEFINITION_NAME, 1) && define_number(DEFINITION_NAME, 2));
  CHECK_EQUAL(define_number(DEFINITION_NAME, 3), 0);
  CHECK(!trace_is_open());
  CHECK_EQUAL(count_definitions(), 2);
}

TEST(the_paths_of_samples_leave_room_for_those_of_calls) {
  open_trace(1, false);
  uint32_t sampled = 0;
  while (define_sampled(DEFINITION_PATH, sampled, 1, "", 0)) sampled++;
  CHECK_EQUAL(status_get(STATUS_LEFT_OUT_SAMPLE_PATHS), 1);
  CHECK_EQUAL(define(DEFINITION_PATH, sampled, 1, "", 0), sampled + 1);
  CHECK_EQUAL(define_sampled(DEFINITION_PATH, sampled, 1, "", 0), sampled + 1);
  CHECK_EQUAL(status_get(STATUS_LEFT_OUT_PATHS), 0);
}

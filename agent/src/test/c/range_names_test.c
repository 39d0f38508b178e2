#include "record/range_names.h"

#include <stdio.h>

#include "check.h"
#include "read_back.h"
#include "store/definitions.h"
#include "store/format.h"

enum { THREADS = 4, SMALL_FAMILY = 128, SMALL_FAMILY_IF_CROWDED = 16 };

static RangeName numbered(const char* format, size_t number) {
  char name[128];
  snprintf(name, sizeof name, format, number);
  return range_name(name);
}

static void fill_table(unsigned percent) {
  for (uint32_t outer = 0; labels_used_percent() < percent; outer++) CHECK(define(DEFINITION_RANGES, outer, 0, "", 0));
}

static bool has_stem(RangeName name, const char* stem) {
  return !name.is_whole && strcmp(defined_text(name.id), stem) == 0;
}

static RangeName after_many_like_it(const char* format) {
  for (size_t i = 0; i < SMALL_FAMILY; i++) numbered(format, i);
  return numbered(format, SMALL_FAMILY);
}

TEST(names_stay_whole_until_their_table_is_half_full) {
  open_trace(1, false);
  size_t count = 0;
  while (numbered(count % 2 ? "request %zu" : "aten::mm, op_id = %zu", count).is_whole) count++;
  CHECK_EQUAL(count, 1 << 15);
  CHECK(has_stem(numbered("request %zu", count), "request *"));
  CHECK(numbered("request %zu", 1).is_whole);
}

TEST(long_names_fill_half_of_the_table_by_their_bytes) {
  static char name[1024 + 1];
  open_trace(1, false);
  size_t count = 0;
  do snprintf(name, sizeof name, "%01024zu", count++);
  while (range_name(name).is_whole);
  CHECK_EQUAL(count, (4 << 20) / 1024 + 1);
}

TEST(a_stem_lacks_only_what_may_be_a_counter) {
  open_trace(1, false);
  fill_table(50);
  CHECK(has_stem(range_name("aten::conv2d, op_id = 1"), "aten::conv2d"));
  CHECK(has_stem(range_name("MmBackward0, seq = 3, op_id = 9, sizes = [[2]], input_op_ids = [(8,0)]"), "MmBackward0"));
  CHECK(has_stem(after_many_like_it("fc1 step %zu"), "fc1 step *"));
  CHECK(has_stem(after_many_like_it("%zu: conv2d of 4"), "*: conv2d of *"));
  CHECK(has_stem(after_many_like_it("batch%zu"), "batch*"));
  CHECK(after_many_like_it("conv%zud").is_whole);
  CHECK(after_many_like_it("a * fc%zu").is_whole);
}

TEST(a_crowded_table_leaves_a_new_family_fewer_whole_names) {
  open_trace(1, false);
  fill_table(50);
  for (size_t i = 0; i <= SMALL_FAMILY; i++) CHECK_EQUAL(numbered("layer %zu", i).is_whole, i < SMALL_FAMILY);
  fill_table(75);
  for (size_t i = 0; i < SMALL_FAMILY; i++) CHECK_EQUAL(numbered("head %zu", i).is_whole, i < SMALL_FAMILY_IF_CROWDED);
  CHECK(numbered("layer %zu", SMALL_FAMILY - 1).is_whole);
}

static void name_requests(size_t thread) {
  for (size_t i = 0; i < 20000; i++) CHECK(numbered("request %zu", i * THREADS + thread).id);
}

TEST(threads_that_count_at_once_leave_half_of_the_table_free) {
  open_trace(1, false);
  on_threads(THREADS, name_requests);
  CHECK_EQUAL(labels_used_percent(), 50);
}

/* No HIP from 6.4 on can be installed beside the simulator, so these tests call the probe's callbacks as the sources of
 * those releases do. */
#include <stdio.h>

#include "check.h"
#include "hip/api.h"
#include "hip/calls.h"
#include "hip/library.h"
#include "hip/ops.h"
#include "hip/releases.h"
#include "read_back.h"
#include "store/format.h"
#include "store/status.h"

enum { OUT_OF_MEMORY = 2, FILLER = 0xa5 };

/* No release has these ids for these functions. */
enum { MALLOC = 901, GET_LAST_ERROR = 902, LAUNCH = 903, WAIT_VALUE = 904, FROM_THE_FUTURE = 905 };

static int reported_version;

/* From 7.0 on: the last failure, and the last call's result. */
static int last_error, last_call_error;

static int version(int major, int minor) { return major * 10000000 + minor * 100000 + 99999; }

static int hip_return(int result) {
  if (result) last_error = result;
  return last_call_error = result;
}

static int get_version(int* out) {
  *out = reported_version;
  return hip_return(0);
}

static int peek_error(void) { return hip_return(last_error); }

static int take_call_error(void) {
  const int result = last_call_error;
  last_call_error = 0;
  return result;
}

static int stream_device(uint64_t stream) { return 0; }

static const char* api_name(uint32_t api) {
  static const char* const NAMES[] = {"hipMalloc", "hipGetLastError", "hipModuleLaunchKernel", "hipStreamWaitValue32",
                                      "hipFromTheFuture"};
  return NAMES[api - MALLOC];
}

static void pose_as(int major, int minor) {
  reported_version = version(major, minor);
  hip = (HipFunctions){.api_name = api_name,
                       .stream_device = stream_device,
                       .version = get_version,
                       .peek_error = peek_error,
                       .take_call_error = take_call_error};
  open_trace(1, false);
}

/* Returns the correlation id. */
static uint64_t call(uint32_t api, int result, void (*body)(void)) {
  HipCallData data;
  memset(&data, FILLER, sizeof data);
  CHECK_EQUAL(hip_on_call(api, &data), HIP_TRACE);
  memset(data.arguments, 0, sizeof data.arguments);
  data.on_enter(api, &data);
  if (body) body();
  hip_return(result);
  data.on_exit(api, &data);
  return data.correlation_id;
}

static bool is_call_of(const Record* record, const char* start_of_signature) {
  return strstr(defined_text(record->kind - LAYOUT_FIRST_API_KIND), start_of_signature) != NULL;
}

TEST(hip_releases_differ_at_each_boundary) {
  static const struct {
    int major, minor;
    bool previews_7;
    HipRelease expected;
  } CASES[] = {
      {0, 0, false, {0}},
      {5, 7, false, {0}},
      {6, 0, false, {true, RESULT_IS_LAST_ERROR, false}},
      {6, 3, true, {true, RESULT_IS_LAST_ERROR, false}},
      {6, 4, false, {true, RESULT_IS_LAST_ERROR, true}},
      {6, 4, true, {true, RESULT_UNKNOWN, true}},
      {6, 5, false, {true, RESULT_UNKNOWN, true}},
      {6, 6, false, {0}},
      {7, 0, false, {true, RESULT_HAS_OWN_SLOT, true}},
      {7, 18, false, {true, RESULT_HAS_OWN_SLOT, true}},
      {7, 19, false, {0}},
      {8, 0, false, {0}},
  };
  for (size_t i = 0; i < COUNT_OF(CASES); i++) {
    const HipRelease release = hip_release_of(version(CASES[i].major, CASES[i].minor), CASES[i].previews_7);
    CHECK_EQUAL(release.supported, CASES[i].expected.supported);
    CHECK_EQUAL(release.results, CASES[i].expected.results);
    CHECK_EQUAL(release.default_stream_ends_captures, CASES[i].expected.default_stream_ends_captures);
  }
}

static void check_declines(int major, int minor) {
  pose_as(major, minor);
  HipCallData data, untouched;
  memset(&data, FILLER, sizeof data);
  memset(&untouched, FILLER, sizeof untouched);
  for (int i = 0; i < 2; i++) CHECK_EQUAL(hip_on_call(MALLOC, &data), HIP_DECLINE);
  CHECK(memcmp(&data, &untouched, sizeof data) == 0);
  CHECK(status_get(STATUS_GAP_CUT_SHORT));
  CHECK(strstr(defined_text(count_definitions()), "its calls are not traced"));
}

TEST(an_older_hip_gets_nothing_written_into_its_call_structure) { check_declines(5, 7); }

TEST(a_newer_hip_gets_nothing_written_into_its_call_structure) { check_declines(8, 0); }

TEST(hip_api_ids_are_resolved_by_name) {
  pose_as(7, 0);
  call(MALLOC, 0, NULL);
  call(FROM_THE_FUTURE, 0, NULL);
  CHECK_EQUAL(collect(), 2);
  CHECK(is_call_of(&collected[0], "hipMalloc allocate") && is_call_of(&collected[1], "hipFromTheFuture other"));
  CHECK_EQUAL(hip_on_call(HIP_MAX_APIS, NULL), HIP_DECLINE);
}

TEST(on_hip_7_results_are_read_without_changing_what_the_application_sees) {
  pose_as(7, 0);
  call(MALLOC, OUT_OF_MEMORY, NULL);
  CHECK(last_error == OUT_OF_MEMORY && last_call_error == OUT_OF_MEMORY);
  call(MALLOC, 0, NULL);
  CHECK(last_error == OUT_OF_MEMORY && last_call_error == 0);
  call(GET_LAST_ERROR, last_error, NULL);

  const int results[] = {OUT_OF_MEMORY, 0, OUT_OF_MEMORY};
  CHECK_EQUAL(collect(), COUNT_OF(results));
  for (size_t i = 0; i < COUNT_OF(results); i++) {
    CHECK(collected[i].fields[FIELD_FLAGS] & FLAG_HAS_RESULT);
    CHECK_EQUAL(collected[i].fields[FIELD_CALL_RESULT], results[i]);
  }
}

TEST(on_hip_6_5_a_result_that_cannot_be_read_is_left_out) {
  pose_as(6, 5);
  call(MALLOC, OUT_OF_MEMORY, NULL);
  CHECK_EQUAL(collect(), 1);
  CHECK(!(collected[0].fields[FIELD_FLAGS] & FLAG_HAS_RESULT));
}

static void make_command(void) {
  CHECK_EQUAL(hip_on_op(HIP_OP_DISPATCH, NULL), HIP_TRACE);
  CHECK_EQUAL(hip_on_op(HIP_OP_DISPATCH, (const HipOp*)1), HIP_TRACE);
}

static void finish_command(uint64_t correlation_id, const char* name) {
  const HipOp op = {.correlation_id = correlation_id, .begin_ns = now_ns(), .end_ns = now_ns(), .kernel_name = name};
  hip_on_op(HIP_OP_DISPATCH, &op);
}

TEST(hip_op_data_of_null_and_of_one_are_questions_and_not_records) {
  pose_as(7, 13);
  make_command();
  CHECK_EQUAL(collect(), 0);
  const uint64_t id = call(LAUNCH, 0, make_command);
  finish_command(id, "saxpy");
  CHECK_EQUAL(collect(), 2);
  CHECK(collected[0].fields[FIELD_FLAGS] & FLAG_AWAITS_OP);
  CHECK_EQUAL(collected[1].fields[FIELD_CORRELATION_ID], id);
  CHECK(strcmp(defined_text(collected[1].fields[FIELD_NAME]), "saxpy") == 0);
}

TEST(a_hip_dispatch_with_no_name_is_a_barrier) {
  pose_as(7, 13);
  const uint64_t id = call(WAIT_VALUE, 0, make_command);
  finish_command(id, NULL);
  CHECK_EQUAL(collect(), 2);
  CHECK(!(collected[0].fields[FIELD_FLAGS] & FLAG_AWAITS_OP));
  CHECK_EQUAL(collected[1].fields[FIELD_OP_KIND], OP_BARRIER);
  CHECK_EQUAL(collected[1].fields[FIELD_CORRELATION_ID], id);
}

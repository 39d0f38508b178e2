/* Releases of HIP that cannot be installed beside the simulator. These tests call the probe's callbacks as their
 * sources do. */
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

enum { FILLER = 0xa5 };

/* No release has these ids for these functions. */
enum { MALLOC = 901, FREE_ASYNC = 902, LAUNCH = 903, WAIT_VALUE = 904, FROM_THE_FUTURE = 905 };

static int reported_version;

static int version(int major, int minor) { return major * 10000000 + minor * 100000 + 99999; }

static int get_version(int* out) {
  *out = reported_version;
  return 0;
}

static int stream_device(uint64_t stream) { return 0; }

static const char* api_name(uint32_t api) {
  static const char* const NAMES[] = {"hipMalloc", "hipFreeAsync", "hipModuleLaunchKernel", "hipStreamWaitValue32",
                                      "hipFromTheFuture"};
  return NAMES[api - MALLOC];
}

static void pose_as(int major, int minor) {
  reported_version = version(major, minor);
  hip_copies[0] = (HipLibrary){.api_name = api_name, .stream_device = stream_device, .version = get_version};
  open_trace(1, false);
}

/* Returns the correlation id. */
static uint64_t call(uint32_t api, void (*body)(void)) {
  HipCallData data;
  memset(&data, FILLER, sizeof data);
  CHECK_EQUAL(hip_on_call(0, api, &data), HIP_TRACE);
  memset(data.arguments, 0, sizeof data.arguments);
  data.on_enter(api, &data);
  if (body) body();
  data.on_exit(api, &data);
  return data.correlation_id;
}

static bool is_call_of(const Record* record, const char* start_of_signature) {
  return strstr(defined_text(record->kind - LAYOUT_FIRST_API_KIND), start_of_signature) != NULL;
}

TEST(hip_releases_are_supported_up_to_each_boundary) {
  static const struct {
    int major, minor;
    bool supported;
  } CASES[] = {{0, 0, false}, {5, 7, false}, {6, 0, true},   {6, 5, true}, {6, 6, false},
               {7, 0, true},  {7, 18, true}, {7, 19, false}, {8, 0, false}};
  for (size_t i = 0; i < COUNT_OF(CASES); i++) {
    CHECK_EQUAL(hip_release_of(version(CASES[i].major, CASES[i].minor)).supported, CASES[i].supported);
  }
}

static void check_declines(int major, int minor) {
  pose_as(major, minor);
  HipCallData data, untouched;
  memset(&data, FILLER, sizeof data);
  memset(&untouched, FILLER, sizeof untouched);
  for (int i = 0; i < 2; i++) CHECK_EQUAL(hip_on_call(0, MALLOC, &data), HIP_DECLINE);
  CHECK(memcmp(&data, &untouched, sizeof data) == 0);
  CHECK(status_get(STATUS_GAP_CUT_SHORT));
  CHECK(strstr(defined_text(count_definitions()), "its calls are not traced"));
}

TEST(an_older_hip_gets_nothing_written_into_its_call_structure) { check_declines(5, 7); }

TEST(a_newer_hip_gets_nothing_written_into_its_call_structure) { check_declines(8, 0); }

TEST(hip_api_ids_are_resolved_by_name) {
  pose_as(7, 0);
  call(MALLOC, NULL);
  call(FROM_THE_FUTURE, NULL);
  CHECK_EQUAL(collect(), 2);
  CHECK(is_call_of(&collected[0], "hipMalloc allocate") && is_call_of(&collected[1], "hipFromTheFuture other"));
  CHECK_EQUAL(hip_on_call(0, HIP_MAX_APIS, NULL), HIP_DECLINE);
}

TEST(a_hip_whose_errors_cannot_be_found_has_its_results_left_out) {
  pose_as(6, 5);
  call(MALLOC, NULL);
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
  const uint64_t id = call(LAUNCH, make_command);
  finish_command(id, "saxpy");
  CHECK_EQUAL(collect(), 2);
  CHECK(collected[0].fields[FIELD_FLAGS] & FLAG_AWAITS_OP);
  CHECK_EQUAL(collected[1].fields[FIELD_CORRELATION_ID], id);
  CHECK(strcmp(defined_text(collected[1].fields[FIELD_NAME]), "saxpy") == 0);
}

TEST(a_hip_dispatch_with_no_name_is_a_barrier) {
  pose_as(7, 13);
  const uint64_t id = call(WAIT_VALUE, make_command);
  finish_command(id, NULL);
  CHECK_EQUAL(collect(), 2);
  CHECK(!(collected[0].fields[FIELD_FLAGS] & FLAG_AWAITS_OP));
  CHECK_EQUAL(collected[1].fields[FIELD_OP_KIND], OP_BARRIER);
  CHECK_EQUAL(collected[1].fields[FIELD_CORRELATION_ID], id);
}

TEST(a_barrier_that_hip_reports_without_asking_gets_its_caller) {
  pose_as(7, 15);
  const uint64_t id = call(FREE_ASYNC, NULL);
  hip_on_op(HIP_OP_BARRIER, &(HipOp){.correlation_id = id, .begin_ns = now_ns(), .end_ns = now_ns()});
  CHECK_EQUAL(collect(), 2);
  CHECK_EQUAL(collected[1].fields[FIELD_CORRELATION_ID], id);
  CHECK_EQUAL(status_get(STATUS_OPS_WITHOUT_CALL), 0);
}

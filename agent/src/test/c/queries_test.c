/* Frequent queries on CUDA, with a stand-in for CUPTI that looks at a callback's switch at both ends of a call. */
#include "cuda/queries.h"

#include <dlfcn.h>

#include "base/settings.h"
#include "check.h"
#include "cuda/calls.h"
#include "cuda/cupti_library.h"
#include "cuda/switches.h"
#include "read_back.h"
#include "store/windows.h"

enum { GET_DEVICE = 1, LAST_ERROR, CAPTURE_INFO, POLL, SYNC, ERROR_STRING, FUNCTIONS };
enum { ASKERS = 3 };

static const char* const NAMES[FUNCTIONS] = {[GET_DEVICE] = "cudaGetDevice_v3020",
                                             [LAST_ERROR] = "cudaGetLastError_v3020",
                                             [CAPTURE_INFO] = "cudaStreamGetCaptureInfo_v2_ptsz_v11030",
                                             [POLL] = "cudaEventQuery_v3020",
                                             [SYNC] = "cudaDeviceSynchronize_v3020",
                                             [ERROR_STRING] = "cudaGetErrorString_v3020"};

static CuptiCallback* handler;
static atomic_bool is_on[FUNCTIONS], has_ended;

static int subscribe(void** subscriber, CuptiCallback* given, void* unused) { return handler = given, 0; }
static int name_callback(uint32_t domain, uint32_t id, const char** name) {
  return domain != DOMAIN_RUNTIME || id >= FUNCTIONS || !(*name = NAMES[id]);
}
static int enable_callback(uint32_t on, void* subscriber, uint32_t domain, uint32_t id) {
  if (domain == DOMAIN_RUNTIME) is_on[id] = on;
  return 0;
}

static void start(const char* apis, bool record_calls) {
  open_trace(64, false);
  settings.record_calls = record_calls;
  if (apis) settings_select_apis(apis);
  cupti = (CuptiFunctions){.subscribe = subscribe, .callback_name = name_callback, .enable_callback = enable_callback};
  CHECK_EQUAL(cuda_subscribe(RTLD_DEFAULT), 0);
  cuda_start_recording();
}

static void notify(uint32_t id, uint32_t site) { handler(NULL, DOMAIN_RUNTIME, id, &(CuptiCall){.site = site}); }

static void call(uint32_t id, int times) {
  while (times-- && is_on[id]) {
    notify(id, SITE_ENTER);
    CHECK(is_on[id]);
    notify(id, SITE_EXIT);
  }
}

static int notices_with(const char* words) {
  int count = 0;
  for (uint32_t id = count_definitions(); id; id--) {
    count += strstr(defined_text(id), "not followed") && strstr(defined_text(id), words);
  }
  return count;
}

static size_t drained;
static void count_record(const Record* record) { drained++; }

TEST(a_query_is_written_up_to_the_limit_and_dropped_past_it_with_one_notice) {
  start(NULL, true);
  call(GET_DEVICE, MAX_QUERY_CALLS);
  call(LAST_ERROR, 5);
  queries_drop_frequent();
  drain_pass(count_record);
  CHECK_EQUAL(drained, MAX_QUERY_CALLS + 5);
  CHECK(is_on[GET_DEVICE]);
  CHECK_EQUAL(notices_with(""), 0);

  call(GET_DEVICE, 1);
  call(CAPTURE_INFO, MAX_QUERY_CALLS + 1);
  queries_drop_frequent();
  queries_drop_frequent();
  CHECK(!is_on[GET_DEVICE] && !is_on[CAPTURE_INFO] && is_on[LAST_ERROR]);
  CHECK_EQUAL(notices_with(""), 1);
  CHECK_EQUAL(notices_with(": cudaStreamGetCaptureInfo_v2, cudaGetDevice"), 1);
}

TEST(a_dropped_query_stays_off_in_the_next_window) {
  start(NULL, true);
  call(GET_DEVICE, MAX_QUERY_CALLS + 1);
  queries_drop_frequent();
  windows_set(0, false);
  cuda_stop_recording();
  cuda_start_recording();
  CHECK(!is_on[GET_DEVICE]);
}

TEST(a_poll_or_sync_is_no_query_and_plumbing_is_never_followed) {
  start(NULL, true);
  call(POLL, MAX_QUERY_CALLS + 1);
  call(SYNC, MAX_QUERY_CALLS + 1);
  queries_drop_frequent();
  CHECK(is_on[POLL] && is_on[SYNC] && !is_on[ERROR_STRING]);
}

TEST(a_query_that_the_options_name_is_kept_and_one_left_out_is_never_followed) {
  start("cudagetdevice", true);
  call(GET_DEVICE, MAX_QUERY_CALLS + 1);
  queries_drop_frequent();
  CHECK(is_on[GET_DEVICE] && is_on[SYNC] && !is_on[LAST_ERROR] && !is_on[CAPTURE_INFO]);
}

TEST(a_star_keeps_every_query_that_is_not_excluded) {
  start("* !cudaGetLastError", true);
  call(GET_DEVICE, MAX_QUERY_CALLS + 1);
  queries_drop_frequent();
  CHECK(is_on[GET_DEVICE] && !is_on[LAST_ERROR]);
}

TEST(excluding_one_query_names_no_other) {
  start("!cudaGetLastError", true);
  call(GET_DEVICE, MAX_QUERY_CALLS + 1);
  queries_drop_frequent();
  CHECK(!is_on[GET_DEVICE] && is_on[CAPTURE_INFO]);
}

TEST(no_query_is_followed_where_calls_are_not_written) {
  start(NULL, false);
  CHECK(!is_on[GET_DEVICE] && !is_on[LAST_ERROR] && is_on[SYNC]);
}

TEST(a_query_stays_on_while_a_thread_is_in_it_but_not_for_a_sync) {
  start(NULL, true);
  call(GET_DEVICE, MAX_QUERY_CALLS);
  notify(GET_DEVICE, SITE_ENTER);
  queries_drop_frequent();
  CHECK(is_on[GET_DEVICE]);
  CHECK_EQUAL(notices_with(""), 0);
  notify(GET_DEVICE, SITE_EXIT);
  notify(SYNC, SITE_ENTER);
  queries_drop_frequent();
  CHECK(!is_on[GET_DEVICE]);
}

TEST(a_query_that_began_just_before_it_was_dropped_is_seen_to_end) {
  start(NULL, true);
  call(GET_DEVICE, MAX_QUERY_CALLS + 1);
  queries_drop_frequent();
  notify(GET_DEVICE, SITE_ENTER);
  CHECK(is_on[GET_DEVICE]);
  notify(GET_DEVICE, SITE_EXIT);
  queries_drop_frequent();
  CHECK(!is_on[GET_DEVICE]);
  CHECK_EQUAL(notices_with(""), 1);
}

static void ask_or_drop(size_t index) {
  while (index < ASKERS && !has_ended) call(GET_DEVICE, 1000);
  for (int round = 0; index == ASKERS && round < 20; round++) {
    notify(GET_DEVICE, SITE_ENTER);
    notify(GET_DEVICE, SITE_EXIT);
    while (is_on[GET_DEVICE]) queries_drop_frequent();
  }
  has_ended = true;
}

TEST(a_query_is_dropped_between_the_calls_of_threads_that_never_rest) {
  start(NULL, true);
  windows_set(0, false);
  call(GET_DEVICE, MAX_QUERY_CALLS + 1);
  on_threads(ASKERS + 1, ask_or_drop);
  CHECK_EQUAL(notices_with("cudaGetDevice"), 1);
}

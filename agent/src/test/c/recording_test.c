/* Pausing on CUDA, with a stand-in for CUPTI that makes the callbacks and watches the switches. */
#include <dlfcn.h>

#include "check.h"
#include "cuda/activity.h"
#include "cuda/calls.h"
#include "cuda/cupti_api.h"
#include "cuda/cupti_library.h"
#include "cuda/switches.h"
#include "store/windows.h"

enum { CALL_ID = 1, LAUNCHERS = 3 };

static CuptiCallback* callback;
static atomic_int enabled_kinds, calls_inside;
static atomic_bool has_ended, blocks_switch, is_switching;

static int subscribe(void** subscriber, CuptiCallback* given, void* unused) { return callback = given, 0; }
static int name_callback(uint32_t domain, uint32_t id, const char** name) {
  *name = domain == DOMAIN_DRIVER ? "cuCtxSynchronize" : "cudaDeviceSynchronize_v3020";
  return id != CALL_ID;
}
static int enable_callback(uint32_t on, void* subscriber, uint32_t domain, uint32_t id) { return 0; }
static int tell_version(uint32_t* version) { return *version = 130000, 0; }
static int set_attribute(uint32_t attribute, size_t* size, void* value) { return 0; }
static int register_buffers(CuptiBufferRequest* lend, CuptiBufferReturn* take) { return 0; }
static int enable(uint32_t kind) {
  enabled_kinds++;
  return 0;
}

static int disable(uint32_t kind) {
  CHECK_EQUAL(calls_inside, 0);
  is_switching = true;
  do sleep_ms(1);
  while (blocks_switch);
  CHECK_EQUAL(calls_inside, 0);
  enabled_kinds--;
  return 0;
}

static void open_and_pause(void) {
  open_trace(1, false);
  cupti = (CuptiFunctions){.subscribe = subscribe,
                           .callback_name = name_callback,
                           .enable_callback = enable_callback,
                           .version = tell_version,
                           .set_attribute = set_attribute,
                           .register_buffers = register_buffers,
                           .enable_activity = enable,
                           .disable_activity = disable};
  CHECK_EQUAL(cuda_subscribe(RTLD_DEFAULT), 0);
  CHECK_EQUAL(cupti_activity_open(), 0);
  cuda_start_recording();
  windows_set(0, false);
}

static void notify(uint32_t domain, uint32_t site) { callback(NULL, domain, CALL_ID, &(CuptiCall){.site = site}); }

static int kinds_after_stop(void) {
  cuda_stop_recording();
  return enabled_kinds;
}

TEST(records_stay_on_until_an_untraced_call_has_returned) {
  open_and_pause();
  notify(DOMAIN_RUNTIME, SITE_ENTER);
  notify(DOMAIN_DRIVER, SITE_ENTER);
  CHECK_EQUAL(kinds_after_stop(), 4);
  notify(DOMAIN_DRIVER, SITE_EXIT);
  CHECK_EQUAL(kinds_after_stop(), 4);
  notify(DOMAIN_RUNTIME, SITE_EXIT);
  CHECK_EQUAL(kinds_after_stop(), 0);
}

TEST(a_return_without_its_call_does_not_keep_records_on) {
  open_and_pause();
  notify(DOMAIN_DRIVER, SITE_EXIT);
  CHECK_EQUAL(kinds_after_stop(), 0);
}

static void end_in_call(size_t index) { notify(DOMAIN_DRIVER, SITE_ENTER); }

TEST(a_thread_that_ends_in_a_call_does_not_keep_records_on) {
  open_and_pause();
  on_threads(1, end_in_call);
  CHECK_EQUAL(kinds_after_stop(), 0);
}

static void launch_or_switch(size_t index) {
  while (index < LAUNCHERS && !has_ended) {
    notify(DOMAIN_DRIVER, SITE_ENTER);
    calls_inside++;
    sched_yield();
    calls_inside--;
    notify(DOMAIN_DRIVER, SITE_EXIT);
  }
  for (int pause = 0; index == LAUNCHERS && pause < 10; pause++) {
    cuda_start_recording();
    while (kinds_after_stop()) continue;
  }
  has_ended = true;
}

TEST(records_go_off_between_the_calls_of_threads_that_never_rest) {
  open_and_pause();
  on_threads(LAUNCHERS + 1, launch_or_switch);
  CHECK_EQUAL(enabled_kinds, 0);
}

static void switch_or_call(size_t index) {
  if (index) return cuda_stop_recording();
  while (!is_switching) sleep_ms(1);
  notify(DOMAIN_DRIVER, SITE_ENTER);
  CHECK_EQUAL(enabled_kinds, 4);
  blocks_switch = false;
}

TEST(a_call_goes_on_if_the_switch_is_waiting_for_it) {
  open_and_pause();
  blocks_switch = true;
  on_threads(2, switch_or_call);
  CHECK_EQUAL(enabled_kinds, 0);
}
